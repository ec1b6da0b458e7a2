package io.mvwatch.checks.compare.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the rows of the two sides are matched. */
public sealed interface Comparison {
    List<PlannedColumn> keys();

    /** Whether a side that has lost rows can only ever show less than the other. */
    boolean isMonotone();

    /**
     * Every row counts: the sides are multisets.
     *
     * @param keepsReplacedRows whether the target rightly keeps rows that a merging source has replaced since
     */
    record Rows(List<PlannedColumn> keys, boolean keepsReplacedRows) implements Comparison {
        @Override
        public boolean isMonotone() {
            return true;
        }
    }

    /**
     * Rows are folded by key.
     *
     * @param dropsZeroRows whether the target removes a key whose sums are all zero
     * @param sourceDropsZeroRows whether a source does
     * @param keepsReplacedRows whether extremes and sets rightly remember rows that a source has replaced since
     */
    record Groups(
            List<PlannedColumn> keys,
            List<Measure> measures,
            boolean dropsZeroRows,
            boolean sourceDropsZeroRows,
            boolean keepsReplacedRows)
            implements Comparison {
        /** The measure that says most about the number of source rows behind a key. */
        public Optional<Measure> monotonicValue() {
            return measures.stream()
                    .filter(measure -> measure.tallies() != Measure.Tallies.NOTHING)
                    .min(Comparator.comparing(Measure::tallies));
        }

        @Override
        public boolean isMonotone() {
            return !dropsZeroRows || monotonicValue().isPresent();
        }
    }

    /**
     * One row of each key wins: any of those with the highest version.
     *
     * @param keepsReplacedRows as for {@link Rows}
     */
    record Latest(
            List<PlannedColumn> keys,
            List<PlannedColumn> values,
            @Nullable PlannedColumn version,
            @Nullable PlannedColumn deleted,
            boolean keepsReplacedRows)
            implements Comparison {
        @Override
        public boolean isMonotone() {
            return deleted == null;
        }
    }

    /** Rows cancel each other by their sign. */
    record Signed(List<PlannedColumn> keys, List<PlannedColumn> values, PlannedColumn sign) implements Comparison {
        @Override
        public boolean isMonotone() {
            return false;
        }
    }
}
