package io.mvwatch.checks.compare.plan;

import io.mvwatch.engine.sql.Expression;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the rows of the two sides are matched. */
public sealed interface Comparison {
    List<PlannedColumn> keys();

    /** The keys and all else that is compared. */
    default List<PlannedColumn> columns() {
        Stream<PlannedColumn> values = Stream.empty();
        if (this instanceof Groups groups) {
            values = groups.measures().stream().map(Measure::column);
        } else if (this instanceof Latest latest) {
            values = Stream.concat(
                    latest.values().stream(),
                    Stream.of(latest.version(), latest.deleted()).filter(Objects::nonNull));
        } else if (this instanceof Signed signed) {
            values = Stream.concat(signed.values().stream(), Stream.of(signed.sign()));
        }
        return Stream.concat(keys().stream(), values).toList();
    }

    /** The same keys, with no more of their values than it takes to notice a lost row. */
    default Comparison reduced() {
        if (this instanceof Groups groups) {
            return new Groups(
                    groups.keys(),
                    groups.monotonicValue()
                            .filter(measure -> measure.tallies() == Measure.Tallies.ROWS)
                            .map(List::of)
                            .orElse(groups.measures()),
                    groups.dropsZeroRows(),
                    groups.sourceDropsZeroRows(),
                    groups.keepsReplacedRows());
        }
        if (this instanceof Latest latest && latest.insertOrder() == null) {
            return new Latest(
                    latest.keys(),
                    List.of(),
                    latest.version(),
                    latest.deleted(),
                    latest.keepsReplacedRows(),
                    latest.skipsRepeats(),
                    null);
        }
        return this instanceof Signed signed ? new Signed(signed.keys(), List.of(), signed.sign()) : this;
    }

    /** Whether the target rightly remembers rows that a merging source has replaced since. */
    default boolean keepsReplacedRows() {
        return false;
    }

    /** Whether a side that has lost rows can only ever show less than the other. */
    boolean isMonotone();

    /**
     * Every row counts: the sides are multisets.
     *
     * @param keepsReplacedRows whether the target rightly keeps rows that a merging source has replaced since
     * @param mayRepeat whether several versions of such a row may leave equal rows
     */
    record Rows(List<PlannedColumn> keys, boolean keepsReplacedRows, boolean mayRepeat) implements Comparison {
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
     * @param skipsRepeats whether the view, and not the target's engine, keeps one row of each key
     * @param insertOrder where there is no version, what tells which row was written last
     */
    record Latest(
            List<PlannedColumn> keys,
            List<PlannedColumn> values,
            @Nullable PlannedColumn version,
            @Nullable PlannedColumn deleted,
            boolean keepsReplacedRows,
            boolean skipsRepeats,
            @Nullable InsertOrder insertOrder)
            implements Comparison {
        @Override
        public boolean isMonotone() {
            return deleted == null;
        }
    }

    /** By input, further outputs: the block number of a source row's part, and its time where it has one. */
    record InsertOrder(Map<Integer, Expression> block, Map<Integer, Expression> time) {}

    /** Rows cancel each other by their sign. */
    record Signed(List<PlannedColumn> keys, List<PlannedColumn> values, PlannedColumn sign) implements Comparison {
        @Override
        public boolean isMonotone() {
            return false;
        }
    }
}
