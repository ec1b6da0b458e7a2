package io.mvwatch.checks.compare.query;

import java.util.List;
import java.util.stream.Stream;

/**
 * Figures of the keys that differ.
 *
 * @param absent keys that the target lacks altogether
 * @param orphans keys that only the target has
 * @param lacking keys for which the target shows less than it should, the absent ones included
 * @param exceeding keys for which it shows more, the orphans included
 * @param first the earliest position of a differing key
 * @param inputs one bit for each feed that has rows in a differing key; the last bit stands for all further feeds
 * @param columns the columns that differ in keys that both sides have
 */
public record Mismatch(
        long keys,
        long absent,
        long orphans,
        long lacking,
        long exceeding,
        long missingRows,
        long surplusRows,
        long first,
        long last,
        long inputs,
        List<String> columns) {
    public static final Mismatch NONE = new Mismatch(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, List.of());

    private static final int LAST_BIT = 62;

    static long bitOf(int input) {
        return 1L << Math.min(input, LAST_BIT);
    }

    /** Whether a feed has rows in a differing key; where none has, any may be the cause. */
    public boolean involves(int input) {
        return inputs == 0 || (inputs & bitOf(input)) != 0;
    }

    public Mismatch plus(Mismatch other) {
        if (keys == 0 || other.keys == 0) {
            return keys == 0 ? other : this;
        }
        return new Mismatch(
                keys + other.keys,
                absent + other.absent,
                orphans + other.orphans,
                lacking + other.lacking,
                exceeding + other.exceeding,
                missingRows + other.missingRows,
                surplusRows + other.surplusRows,
                Math.min(first, other.first),
                Math.max(last, other.last),
                inputs | other.inputs,
                Stream.concat(columns.stream(), other.columns.stream())
                        .distinct()
                        .toList());
    }
}
