package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.finding.RefreshState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a refreshable view stands.
 *
 * @param settled the refresh that the target still holds, if the last attempt succeeded and none is running
 */
public record RefreshStatus(RefreshState state, @Nullable Run settled) {
    /** One successful refresh, with its end rounded up. */
    public record Run(Instant start, Instant end, long writtenRows) {}
}
