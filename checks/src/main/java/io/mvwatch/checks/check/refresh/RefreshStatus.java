package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.finding.RefreshState;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How a refreshable view stands.
 *
 * @param lastRun reads anew which refresh the target holds; empty while one is running, and after one that failed
 */
public record RefreshStatus(RefreshState state, Supplier<Optional<Run>> lastRun) {
    /** One successful refresh, with its start rounded down and its end rounded up. */
    public record Run(Instant start, Instant end, long writtenRows) {}
}
