package io.mvwatch.checks.compare.parts;

import io.mvwatch.checks.compare.query.Range;
import java.util.OptionalLong;

/**
 * Rows of one part that lie between two positions, both included. They are taken to be spread evenly.
 *
 * @param step how far the keys lie apart; the last key has the rows of a whole step
 * @param weight a figure of these rows that inserts raise and merges keep; absent where the rows were not read
 * @param changedAt no block after this one has added rows here
 */
record PartRange(PartName part, long first, long last, long step, long rows, OptionalLong weight, long changedAt) {
    boolean overlaps(Range range) {
        return first < range.to() && last >= range.from();
    }

    boolean liesIn(Range range) {
        return range.contains(first) && range.contains(last);
    }

    double rowsIn(Range range) {
        double end = range.to() > last ? (double) last + step : range.to();
        return overlaps(range) ? rows * (end - Math.max(first, range.from())) / ((double) last - first + step) : 0;
    }

    PartRange in(PartName merged) {
        return new PartRange(merged, first, last, step, rows, weight, changedAt);
    }

    /** The same rows, spread up to the last key before a position. */
    PartRange upTo(long position) {
        return new PartRange(part, first, Math.max(last, position - step), step, rows, weight, changedAt);
    }

    PartRange unchangedSince(long block) {
        return new PartRange(part, first, last, step, rows, weight, block);
    }

    PartRange plus(PartRange other) {
        return new PartRange(
                part,
                Math.min(first, other.first),
                Math.max(last, other.last),
                step,
                rows + other.rows,
                weight.isPresent() && other.weight.isPresent()
                        ? OptionalLong.of(weight.getAsLong() + other.weight.getAsLong())
                        : OptionalLong.empty(),
                Math.max(changedAt, other.changedAt));
    }
}
