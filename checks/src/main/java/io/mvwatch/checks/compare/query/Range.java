package io.mvwatch.checks.compare.query;

import java.util.ArrayList;
import java.util.List;

/** The positions on an axis from {@code from} up to, but not including, {@code to}. */
public record Range(long from, long to) {
    public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean overlaps(Range other) {
        return from < other.to && other.from < to;
    }

    public boolean contains(long position) {
        return from <= position && position < to;
    }

    /** The same positions in as few ranges as possible; the given ones are in order and apart. */
    public static List<Range> joined(List<Range> ranges) {
        List<Range> joined = new ArrayList<>();
        for (Range range : ranges) {
            int last = joined.size() - 1;
            if (last >= 0 && joined.get(last).to == range.from) {
                joined.set(last, new Range(joined.get(last).from, range.to));
            } else {
                joined.add(range);
            }
        }
        return joined;
    }
}
