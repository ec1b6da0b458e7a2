package io.mvwatch.checks.compare.query;

import io.mvwatch.engine.sql.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares selections of one plan with one evaluator. It reads once, and confirms nothing. */
public record Comparer(ComparisonQuery query, Evaluator evaluator) {
    private record Counted(
            int slice,
            int kind,
            long keys,
            long absent,
            long orphans,
            long expectedRows,
            long actualRows,
            double balance,
            long firstPosition,
            long lastPosition,
            long inputs,
            List<Double> peaks,
            List<Long> differingColumns) {}

    private record Listed(
            int slice,
            int kind,
            long identity,
            long valueHash,
            double expectedValue,
            double actualValue,
            long expectedRows,
            long actualRows,
            long absent,
            long orphans,
            long position,
            long inputs,
            List<String> keyText,
            List<String> expectedText,
            List<String> actualText,
            List<Long> differingColumns) {
        Counted counted() {
            return new Counted(
                    slice,
                    kind,
                    1,
                    absent,
                    orphans,
                    expectedRows,
                    actualRows,
                    expectedValue - actualValue,
                    position,
                    position,
                    inputs,
                    List.of(),
                    differingColumns);
        }
    }

    /** The figures of each of the selection's ranges, in order. */
    public List<ComparisonCounts> counts(Selection selection) {
        return evaluator.forEachRange(selection, (each, ranges) -> new Comparer(query, each).countsAtOnce(ranges));
    }

    private List<ComparisonCounts> countsAtOnce(Selection selection) {
        List<ComparisonCounts> counts =
                new ArrayList<>(Collections.nCopies(selection.ranges().size(), ComparisonCounts.EMPTY));
        for (Counted row : evaluator.rows(query.counts(selection), selection, Counted.class)) {
            DifferenceKind kind = DifferenceKind.of(row.kind());
            counts.set(
                    row.slice(),
                    counts.get(row.slice())
                            .plus(new ComparisonCounts(
                                    row.keys() - row.orphans(),
                                    row.expectedRows(),
                                    row.actualRows(),
                                    row.peaks(),
                                    kind == null ? Map.of() : Map.of(kind, mismatch(row)))));
        }
        return counts;
    }

    /** The first keys that differ in these ways, at most {@code limit} of each range and kind. */
    public List<ComparedKey> differingKeys(Selection selection, Set<DifferenceKind> kinds, int limit) {
        return keys(selection, query.keys(selection, kinds, false, limit));
    }

    /** The keys that differ and then those that agree, at most {@code limit} of each range and kind. */
    public List<ComparedKey> allKeys(Selection selection, int limit) {
        return keys(selection, query.keys(selection, DifferenceKind.ALL, true, limit));
    }

    private List<ComparedKey> keys(Selection selection, Query keys) {
        return evaluator.rows(keys, selection, Listed.class).stream()
                .map(row -> new ComparedKey(
                        selection.ranges().get(row.slice()).from(),
                        DifferenceKind.of(row.kind()),
                        row.identity(),
                        row.valueHash(),
                        row.expectedValue(),
                        row.actualValue(),
                        row.keyText(),
                        row.orphans() > 0 ? List.of() : row.expectedText(),
                        row.absent() > 0 ? List.of() : row.actualText(),
                        row.kind() == 0 ? Mismatch.NONE : mismatch(row.counted())))
                .toList();
    }

    private Mismatch mismatch(Counted row) {
        List<String> names = query.columnNames();
        Map<String, Long> columns = new LinkedHashMap<>();
        IntStream.range(0, names.size())
                .forEach(index ->
                        columns.put(names.get(index), row.differingColumns().get(index)));
        DifferenceKind kind = DifferenceKind.of(row.kind());
        return new Mismatch(
                row.keys(),
                row.absent(),
                row.orphans(),
                kind == DifferenceKind.LACKS ? row.keys() : 0,
                kind == DifferenceKind.EXCEEDS ? row.keys() : 0,
                Math.max(0, row.expectedRows() - row.actualRows()),
                Math.max(0, row.actualRows() - row.expectedRows()),
                row.balance(),
                row.firstPosition(),
                row.lastPosition(),
                row.inputs(),
                columns);
    }
}
