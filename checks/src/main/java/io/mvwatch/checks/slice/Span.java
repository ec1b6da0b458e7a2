package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Range;

/** Rows of one part that lie between two positions, both included. They are taken to be spread evenly. */
record Span(PartName part, long first, long last, long rows) {
    boolean overlaps(Range range) {
        return first < range.to() && last >= range.from();
    }

    double rowsIn(Range range) {
        return overlaps(range)
                ? rows
                        * ((double) Math.min(last, range.to() - 1) - Math.max(first, range.from()) + 1)
                        / ((double) last - first + 1)
                : 0;
    }
}
