package io.mvwatch.checks.compare.query;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The comparison of one range in figures. Rows are source rows where the target counts them, and otherwise its own.
 *
 * @param slice where the range starts
 * @param excused how many keys differ in a way that proves nothing
 * @param peaks for each sum in a narrow integer column, the largest that a key should have
 */
public record ComparisonCounts(
        long slice,
        long keys,
        long expectedRows,
        long actualRows,
        long excused,
        List<Double> peaks,
        Mismatch mismatch) {
    public static ComparisonCounts empty(long slice) {
        return new ComparisonCounts(slice, 0, 0, 0, 0, List.of(), Mismatch.NONE);
    }

    public ComparisonCounts plus(ComparisonCounts other) {
        List<Double> larger = peaks.isEmpty() || other.peaks.isEmpty()
                ? Stream.concat(peaks.stream(), other.peaks.stream()).toList()
                : IntStream.range(0, peaks.size())
                        .mapToObj(index -> Math.max(peaks.get(index), other.peaks.get(index)))
                        .toList();
        return new ComparisonCounts(
                slice,
                keys + other.keys,
                expectedRows + other.expectedRows,
                actualRows + other.actualRows,
                excused + other.excused,
                larger,
                mismatch.plus(other.mismatch));
    }

    public ComparisonCounts with(Mismatch confirmed) {
        return new ComparisonCounts(slice, keys, expectedRows, actualRows, excused, peaks, confirmed);
    }
}
