package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.Range;

/**
 * Rows of one part that lie between two positions, both included. They are taken to be spread evenly.
 *
 * @param step how far the keys lie apart; the last key has the rows of a whole step
 */
record PartRange(PartName part, long first, long last, long step, long rows) {
    boolean overlaps(Range range) {
        return first < range.to() && last >= range.from();
    }

    double rowsIn(Range range) {
        double end = range.to() > last ? (double) last + step : range.to();
        return overlaps(range) ? rows * (end - Math.max(first, range.from())) / ((double) last - first + step) : 0;
    }
}
