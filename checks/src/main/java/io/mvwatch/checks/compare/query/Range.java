package io.mvwatch.checks.compare.query;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Collection;
import java.util.List;

/** The positions of a time key from {@code from} up to, but not including, {@code to}. */
public record Range(long from, long to) {
    public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

    public static Range before(long end) {
        return new Range(Long.MIN_VALUE, end);
    }

    public boolean overlaps(Range other) {
        return from < other.to && other.from < to;
    }

    public boolean contains(long position) {
        return from <= position && position < to;
    }

    public boolean encloses(Range other) {
        return from <= other.from && other.to <= to;
    }

    /** What two overlapping ranges share. */
    public Range intersection(Range other) {
        return new Range(Math.max(from, other.from), Math.min(to, other.to));
    }

    /** The same positions in as few ranges as possible, in order. */
    public static List<Range> joined(Collection<Range> ranges) {
        RangeSet<Long> union = TreeRangeSet.create();
        ranges.forEach(range -> union.add(com.google.common.collect.Range.closedOpen(range.from, range.to)));
        return union.asRanges().stream()
                .map(range -> new Range(range.lowerEndpoint(), range.upperEndpoint()))
                .toList();
    }
}
