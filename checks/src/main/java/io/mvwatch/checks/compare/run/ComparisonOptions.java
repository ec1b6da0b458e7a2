package io.mvwatch.checks.compare.run;

import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How thoroughly the rows of one target are compared.
 *
 * @param full whether all history is compared key by key, and not a sample
 * @param budget the source rows in a sample
 * @param totalsTime how long the totals of all history may take, with the slices that they point to
 * @param dailyShare the share of unchanged history that is compared key by key again each day
 * @param settleTime how long a difference must last
 * @param tolerance the relative error allowed to floats
 * @param since nothing before this is compared
 * @param forced a range to compare whole, changed or not
 */
public record ComparisonOptions(
        boolean full,
        MethodChoice method,
        long budget,
        Duration totalsTime,
        double dailyShare,
        Duration settleTime,
        double tolerance,
        @Nullable Instant since,
        boolean hideRowValues,
        @Nullable TimeRange forced) {
    Duration detailInterval() {
        return Duration.ofSeconds((long) (SliceTracker.TOTALS_INTERVAL.toSeconds() / Math.max(dailyShare, 1e-4)));
    }

    /** For a target of which other evidence covers all history. */
    public ComparisonOptions withoutTotals() {
        return new ComparisonOptions(
                full, method, budget, Duration.ZERO, dailyShare, settleTime, tolerance, since, hideRowValues, forced);
    }

    boolean samples() {
        return !full && forced == null;
    }
}
