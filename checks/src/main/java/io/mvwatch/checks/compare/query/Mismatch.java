package io.mvwatch.checks.compare.query;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Figures of the keys that differ.
 *
 * @param absent keys that the target lacks altogether
 * @param orphans keys that only the target has
 * @param lacking keys for which the target shows less than it should, the absent ones included
 * @param exceeding keys for which it shows more, the orphans included
 * @param balance the source's figures minus the target's, in the measure that grows with every row
 * @param first the earliest position of a differing key
 * @param inputs one bit for each input that has rows in a differing key; the last bit stands for all further inputs
 * @param columnSums for each column, a figure that is zero unless its values differ
 */
public record Mismatch(
        long keys,
        long absent,
        long orphans,
        long lacking,
        long exceeding,
        long missingRows,
        long surplusRows,
        double balance,
        long first,
        long last,
        long inputs,
        Map<String, Long> columnSums) {
    public static final Mismatch NONE = new Mismatch(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, Map.of());

    private static final int LAST_BIT = 62;

    static long bitOf(int input) {
        return 1L << Math.min(input, LAST_BIT);
    }

    /** Whether an input has rows in a differing key; where none has, any may be the cause. */
    public boolean involves(int input) {
        return inputs == 0 || (inputs & bitOf(input)) != 0;
    }

    /** The columns whose values differ. */
    public List<String> columns() {
        return columnSums.entrySet().stream()
                .filter(column -> column.getValue() != 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    public Mismatch plus(Mismatch other) {
        if (keys == 0 || other.keys == 0) {
            return keys == 0 ? other : this;
        }
        Map<String, Long> sums = new LinkedHashMap<>(columnSums);
        other.columnSums.forEach((column, sum) -> sums.merge(column, sum, Long::sum));
        return new Mismatch(
                keys + other.keys,
                absent + other.absent,
                orphans + other.orphans,
                lacking + other.lacking,
                exceeding + other.exceeding,
                missingRows + other.missingRows,
                surplusRows + other.surplusRows,
                balance + other.balance,
                Math.min(first, other.first),
                Math.max(last, other.last),
                inputs | other.inputs,
                sums);
    }
}
