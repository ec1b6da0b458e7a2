package io.mvwatch.checks.compare.query;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Judges a key whose rows are folded. */
final class GroupSql {
    private final Comparison.Groups groups;
    private final List<SideValue> values = new ArrayList<>();
    private final Map<Measure, MeasureSql> measures = new LinkedHashMap<>();

    GroupSql(Comparison.Groups groups, CompareOptions options) {
        this.groups = groups;
        groups.measures().forEach(measure -> measures.put(measure, new MeasureSql(measure, values, options)));
    }

    KeySql build() {
        boolean countsRows = groups.monotonicValue()
                .filter(monotonicValue -> monotonicValue.tallies() == Measure.Tallies.ROWS)
                .isPresent();
        KeySql.Side expected = side(measure -> measure.expected, "mvw_ne", countsRows);
        KeySql.Side actual = side(measure -> measure.actual, "mvw_na", countsRows);
        List<KeySql.Shown> columns = measures.values().stream()
                .map(measure ->
                        measure.shown(groups.keepsReplacedRows() ? measure.lacks() : measure.differs(expected.rows())))
                .toList();
        return new KeySql(
                values,
                measures.values().stream()
                        .flatMap(measure -> measure.folds().stream())
                        .toList(),
                expected,
                actual,
                countsRows,
                groups.dropsZeroRows() ? allZero(measure -> measure.expected) : "0",
                groups.keepsReplacedRows()
                        ? "1"
                        : groups.dropsZeroRows() || groups.sourceDropsZeroRows()
                                ? allZero(measure -> measure.actual)
                                : "0",
                KeySql.any(columns.stream().map(KeySql.Shown::differs).toList()),
                columns,
                groups.measures().stream()
                        .filter(measure -> measure.limit().isPresent())
                        .map(measure -> sql(measure).expected)
                        .toList());
    }

    private KeySql.Side side(Function<MeasureSql, String> result, String count, boolean countsRows) {
        String exists = "(" + count + " > 0)";
        String monotonicValue = groups.monotonicValue()
                .map(measure -> "ifNull(" + result.apply(sql(measure)) + ", 0)")
                .orElse(exists);
        return new KeySql.Side(monotonicValue, countsRows ? monotonicValue : exists);
    }

    private String allZero(Function<MeasureSql, String> side) {
        return KeySql.all(groups.measures().stream()
                .filter(measure -> measure.isSum() || measure.fold().matches("(sum|count)(If)?Merge"))
                .map(measure -> sql(measure).isZero(side.apply(sql(measure))))
                .toList());
    }

    private MeasureSql sql(Measure measure) {
        return requireNonNull(measures.get(measure));
    }
}
