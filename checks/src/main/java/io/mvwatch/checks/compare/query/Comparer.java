package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.finding.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares selections of one plan with one evaluator. It takes one look, and confirms nothing. */
public record Comparer(ComparisonSql sql, Evaluator evaluator) {
    /** What both queries say of a difference. */
    private interface Row {
        int slice();

        long differing();

        long absent();

        long orphans();

        long lacking();

        long exceeding();

        long missingRows();

        long surplusRows();

        long firstPosition();

        long lastPosition();

        long inputs();

        List<Long> differingColumns();
    }

    private record SliceRow(
            int slice,
            long keys,
            long expectedRows,
            long actualRows,
            long excused,
            List<Double> peaks,
            long differing,
            long absent,
            long orphans,
            long lacking,
            long exceeding,
            long missingRows,
            long surplusRows,
            long firstPosition,
            long lastPosition,
            long inputs,
            List<Long> differingColumns)
            implements Row {}

    private record KeyRow(
            int slice,
            long identity,
            long reading,
            double expectedValue,
            double actualValue,
            List<String> keyText,
            List<String> expectedText,
            List<String> actualText,
            long differing,
            long absent,
            long orphans,
            long lacking,
            long exceeding,
            long missingRows,
            long surplusRows,
            long firstPosition,
            long lastPosition,
            long inputs,
            List<Long> differingColumns)
            implements Row {}

    /** The figures of each of the selection's ranges, in order. */
    public List<ComparisonCounts> tallies(Selection selection) {
        List<ComparisonCounts> tallies = selection.ranges().stream()
                .map(range -> ComparisonCounts.empty(range.from()))
                .collect(toCollection(ArrayList::new));
        for (SliceRow row : evaluator.rows(sql.tallies(selection), selection, SliceRow.class)) {
            tallies.set(
                    row.slice(),
                    new ComparisonCounts(
                            start(selection, row),
                            row.keys(),
                            row.expectedRows(),
                            row.actualRows(),
                            row.excused(),
                            row.peaks(),
                            mismatch(row)));
        }
        return tallies;
    }

    /** The first keys that differ, at most {@code limit} of each range. */
    public List<ComparedKey> differingKeys(Selection selection, int limit) {
        return keys(selection, limit, false);
    }

    /** The keys that differ and then those that agree, at most {@code limit} of each range. */
    public List<ComparedKey> allKeys(Selection selection, int limit) {
        return keys(selection, limit, true);
    }

    /** The keys for people to read. With {@code columns}, only those columns stand beside them. */
    public static TextTable table(ComparisonSql sql, List<ComparedKey> keys, Predicate<String> columns) {
        List<String> shown = sql.shownColumns();
        int[] picked = IntStream.range(0, shown.size())
                .filter(index -> columns.test(shown.get(index)))
                .toArray();
        List<String> header =
                sql.plan().comparison().keys().stream().map(PlannedColumn::name).collect(toCollection(ArrayList::new));
        Arrays.stream(picked).forEach(index -> header.addAll(List.of(shown.get(index) + " expected", "actual")));
        if (shown.isEmpty()) {
            header.addAll(List.of("expected", "actual"));
        }
        List<List<String>> rows = new ArrayList<>();
        for (ComparedKey key : keys) {
            List<String> row = new ArrayList<>(key.key());
            Arrays.stream(picked)
                    .forEach(index -> row.addAll(List.of(cell(key.expected(), index), cell(key.actual(), index))));
            if (shown.isEmpty()) {
                row.addAll(List.of(
                        key.expectedValue() > 0 ? "present" : TextTable.ABSENT,
                        key.actualValue() > 0 ? "present" : TextTable.ABSENT));
            }
            rows.add(row);
        }
        return new TextTable(header, rows);
    }

    /** The keys with all their columns, and a last one that says which of them differ. */
    public static TextTable marked(ComparisonSql sql, List<ComparedKey> keys) {
        TextTable plain = table(sql, keys, column -> true);
        return new TextTable(
                Stream.concat(plain.columns().stream(), Stream.of("")).toList(),
                IntStream.range(0, keys.size())
                        .mapToObj(row -> Stream.concat(
                                        plain.rows().get(row).stream(),
                                        Stream.of(keys.get(row).mismatch().keys() > 0 ? "differs" : ""))
                                .toList())
                        .toList());
    }

    private static String cell(List<String> values, int index) {
        return values.isEmpty() ? TextTable.ABSENT : values.get(index);
    }

    private List<ComparedKey> keys(Selection selection, int limit, boolean agreeingToo) {
        return evaluator.rows(sql.keys(selection, limit, agreeingToo), selection, KeyRow.class).stream()
                .map(row -> new ComparedKey(
                        start(selection, row),
                        row.identity(),
                        row.reading(),
                        row.expectedValue(),
                        row.actualValue(),
                        row.keyText(),
                        row.orphans() > 0 ? List.of() : row.expectedText(),
                        row.absent() > 0 ? List.of() : row.actualText(),
                        mismatch(row)))
                .toList();
    }

    private static long start(Selection selection, Row row) {
        return selection.ranges().get(row.slice()).from();
    }

    private Mismatch mismatch(Row row) {
        List<String> names = sql.columnNames();
        return row.differing() == 0
                ? Mismatch.NONE
                : new Mismatch(
                        row.differing(),
                        row.absent(),
                        row.orphans(),
                        row.lacking(),
                        row.exceeding(),
                        row.missingRows(),
                        row.surplusRows(),
                        row.firstPosition(),
                        row.lastPosition(),
                        row.inputs(),
                        IntStream.range(0, names.size())
                                .filter(index -> row.differingColumns().get(index) != 0)
                                .mapToObj(names::get)
                                .toList());
    }
}
