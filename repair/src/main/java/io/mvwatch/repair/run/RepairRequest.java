package io.mvwatch.repair.run;

import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for.
 *
 * @param range the part of history to repair, if not all
 * @param patience how long to wait for a key that is being written
 * @param stepRows the source rows that one step reads
 * @param lockTimeout how long a lock must show no sign of life before it is taken over
 */
public record RepairRequest(
        TableName view, @Nullable TimeRange range, Duration patience, long stepRows, Duration lockTimeout) {
    public static final Duration PATIENCE = Duration.ofMinutes(1);
    public static final Duration LOCK_TIMEOUT = Duration.ofSeconds(5);
}
