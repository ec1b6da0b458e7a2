package io.mvwatch.checks.check.system;

import java.time.Duration;

/**
 * Thresholds of the checks on logs, parts and disks.
 *
 * @param logWindow how far back the logs are read
 * @param staleAfter how far a target's newest part may lie behind its source's
 * @param growthInterval how long one sample of growth lasts
 * @param diskFullShare the used share from which a disk may count as nearly full
 * @param diskReserveBytes the free space that is enough, unless the audited tables on the disk are larger
 */
public record ActivityOptions(
        Duration logWindow, Duration staleAfter, Duration growthInterval, double diskFullShare, long diskReserveBytes) {
    public static final ActivityOptions DEFAULT =
            new ActivityOptions(Duration.ofHours(1), Duration.ofMinutes(10), Duration.ofHours(1), 0.95, 1L << 30);
}
