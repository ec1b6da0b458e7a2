package io.mvwatch.repair.plan;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.mvwatch.checks.compare.query.Range;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Set operations on ranges of a time key. Results are in order and apart. */
final class Ranges {
    private Ranges() {}

    static List<Range> plus(Collection<Range> some, Collection<Range> others) {
        return Range.joined(Stream.concat(some.stream(), others.stream()).toList());
    }

    static List<Range> minus(Collection<Range> some, Collection<Range> others) {
        RangeSet<Long> left = TreeRangeSet.create();
        some.forEach(range -> left.add(com.google.common.collect.Range.closedOpen(range.from(), range.to())));
        others.forEach(range -> left.remove(com.google.common.collect.Range.closedOpen(range.from(), range.to())));
        return left.asRanges().stream()
                .map(range -> new Range(range.lowerEndpoint(), range.upperEndpoint()))
                .toList();
    }

    static List<Range> shared(Collection<Range> some, Collection<Range> others) {
        return minus(some, minus(some, others));
    }
}
