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

/** Lays compared keys out for people to read. */
public final class KeyTables {
    private KeyTables() {}

    /** With only those columns beside the keys that {@code columns} picks. */
    public static TextTable of(ComparisonQuery query, List<ComparedKey> keys, Predicate<String> columns) {
        List<String> shown = query.shownColumns();
        int[] picked = IntStream.range(0, shown.size())
                .filter(index -> columns.test(shown.get(index)))
                .toArray();
        List<String> header = query.plan().comparison().keys().stream()
                .map(PlannedColumn::name)
                .collect(toCollection(ArrayList::new));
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
    public static TextTable marked(ComparisonQuery query, List<ComparedKey> keys) {
        TextTable plain = of(query, keys, column -> true);
        return new TextTable(
                Stream.concat(plain.columns().stream(), Stream.of("")).toList(),
                IntStream.range(0, keys.size())
                        .mapToObj(row -> Stream.concat(
                                        plain.rows().get(row).stream(),
                                        Stream.of(keys.get(row).kind() == null ? "" : "differs"))
                                .toList())
                        .toList());
    }

    private static String cell(List<String> values, int index) {
        return values.isEmpty() ? TextTable.ABSENT : values.get(index);
    }
}
