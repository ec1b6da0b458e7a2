package io.mvwatch.checks.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the rows of the two sides are matched. */
public sealed interface Comparison {
    List<PlannedColumn> keys();

    /** Every row counts: the sides are multisets. */
    record Rows(List<PlannedColumn> keys) implements Comparison {}

    /**
     * Rows are folded by key.
     *
     * @param dropsZeroRows whether the target removes a key whose sums are all zero
     * @param sourceDropsZeroRows whether a source does
     */
    record Groups(List<PlannedColumn> keys, List<Measure> measures, boolean dropsZeroRows, boolean sourceDropsZeroRows)
            implements Comparison {}

    /** One row of each key wins: any of those with the highest version. */
    record Latest(
            List<PlannedColumn> keys,
            List<PlannedColumn> values,
            @Nullable PlannedColumn version,
            @Nullable PlannedColumn deleted)
            implements Comparison {}

    /** Rows cancel each other by their sign. */
    record Signed(List<PlannedColumn> keys, List<PlannedColumn> values, PlannedColumn sign) implements Comparison {}
}
