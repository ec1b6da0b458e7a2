package io.mvwatch.engine.term;

import java.util.List;
import java.util.stream.Stream;

/**
 * A resolved window. The frame's ends are distances from the current row, negative before it, in
 * rows or in units of the sort key.
 */
public record WindowDefinition(
        List<Term> partitionBy, List<SortKey> orderBy, boolean countsRows, long start, long end) {
    public static final long UNBOUNDED_PRECEDING = Long.MIN_VALUE;
    public static final long UNBOUNDED_FOLLOWING = Long.MAX_VALUE;

    public List<Term> terms() {
        return Stream.concat(partitionBy.stream(), orderBy.stream().map(SortKey::term))
                .toList();
    }
}
