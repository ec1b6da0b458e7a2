package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A column that is folded over the rows of a key and then compared.
 *
 * @param fold the aggregate that combines the rows of one side, such as {@code sum} or {@code uniqMerge}
 * @param resultType the type of the folded value, as far as the comparison depends on it
 * @param helpers by feed, one more output of its query that the match needs: the size of the terms of a float sum, or
 *     whether an argMax is untied
 * @param judged for which keys the comparison means anything
 */
public record Measure(
        PlannedColumn column,
        String fold,
        List<String> parameters,
        DataType resultType,
        Match match,
        Judged judged,
        Tallies tallies,
        Map<Integer, Expression> helpers) {
    /** When two folded values count as the same. */
    public enum Match {
        /** Equal to the last bit, as one of the source's own values is. */
        EXACT,
        /** Equal; floats within the error that another order of addition brings. */
        VALUE,
        /** The same elements in any order. */
        ELEMENTS,
        /** Sets whose union is no larger than either. */
        MEMBERS,
        /** The same, within the error of a sketch. */
        SKETCHED_MEMBERS,
        /** The same mean of the same number of values. */
        MEAN,
        /** Variances and deviations, which lose more digits than sums. */
        SPREAD,
        /** Within the rank error of a sampled quantile. */
        QUANTILE,
        /** The same values, as long as the list has room for all of them. */
        TOP_VALUES,
        /** Equal where one row alone has the extreme value. */
        UNTIED
    }

    public enum Judged {
        ALWAYS,
        /** The views' values cannot be combined, so only keys that one group feeds. */
        ONE_GROUP,
        /** Nor can the target's, so only keys that it holds one row for. */
        ONE_ROW
    }

    /** What the value says of the number of source rows behind a key, best first. */
    public enum Tallies {
        ROWS,
        /** It grows with every row, by an unknown amount. */
        DIRECTION,
        NOTHING
    }

    public boolean isSum() {
        return fold.equals("sum");
    }

    /** Whether it is a sum or a count, as a number or as a state. */
    public boolean isAdditive() {
        return fold.matches("sum|(sum|count)(If)?Merge");
    }

    /** Whether a row that arrives twice leaves the value as it is. */
    public boolean ignoresRepeats() {
        return judged == Judged.ALWAYS
                && AggregateName.base(fold).matches("(min|max|uniq|groupUniqArray|groupBit(map|And|Or)|argM).*");
    }

    public boolean isState() {
        return column.type() instanceof AggregateFunctionType;
    }

    /** The largest sum that the target's column can hold, if that is an integer of under 64 bits. */
    public OptionalLong limit() {
        return isSum() && column.storedType().unwrapped() instanceof IntegerType type && type.bits() < Long.SIZE
                ? OptionalLong.of((1L << (type.signed() ? type.bits() - 1 : type.bits())) - 1)
                : OptionalLong.empty();
    }
}
