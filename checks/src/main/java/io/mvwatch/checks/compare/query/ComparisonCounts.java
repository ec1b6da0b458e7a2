package io.mvwatch.checks.compare.query;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The comparison of one range in figures. Rows are source rows where the target counts them, and otherwise its own.
 *
 * @param keys how many keys the source gives; where checksums showed them to agree, the target's rows
 * @param peaks for each sum in a narrow integer column, the largest that a key should have
 */
public record ComparisonCounts(
        long keys, long expectedRows, long actualRows, List<Double> peaks, Map<DifferenceKind, Mismatch> differences) {
    public static final ComparisonCounts EMPTY = new ComparisonCounts(0, 0, 0, List.of(), Map.of());

    /** The keys that differ in one of these ways. */
    public Mismatch mismatch(Set<DifferenceKind> kinds) {
        return kinds.stream()
                .sorted()
                .map(kind -> differences.getOrDefault(kind, Mismatch.NONE))
                .reduce(Mismatch.NONE, Mismatch::plus);
    }

    public ComparisonCounts plus(ComparisonCounts other) {
        List<Double> larger = peaks.isEmpty() || other.peaks.isEmpty()
                ? Stream.concat(peaks.stream(), other.peaks.stream()).toList()
                : IntStream.range(0, peaks.size())
                        .mapToObj(index -> Math.max(peaks.get(index), other.peaks.get(index)))
                        .toList();
        Map<DifferenceKind, Mismatch> both = new TreeMap<>(differences);
        other.differences.forEach((kind, mismatch) -> both.merge(kind, mismatch, Mismatch::plus));
        return new ComparisonCounts(
                keys + other.keys, expectedRows + other.expectedRows, actualRows + other.actualRows, larger, both);
    }

    public ComparisonCounts withDifferences(Map<DifferenceKind, Mismatch> others) {
        return new ComparisonCounts(keys, expectedRows, actualRows, peaks, others);
    }
}
