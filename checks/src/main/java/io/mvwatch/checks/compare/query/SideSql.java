package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the rows of both sides under the same names: keys as {@code mvw_k0…}, values as {@code mvw_v0…}. */
record SideSql(AuditPlan plan, List<SideValue> values) {
    String union(Selection selection) {
        return Stream.concat(
                        IntStream.range(0, plan.inputs().size()).mapToObj(input -> expected(input, selection)),
                        Stream.of(actual(selection)))
                .collect(joining("\nUNION ALL\n"));
    }

    /** The filter stands outside the view's query, where no alias of the view can capture its names. */
    String expected(int input, Selection selection) {
        List<Expression> helpers = new ArrayList<>();
        String items =
                items(Mismatch.bitOf(input), "0", column -> column.expected().get(input), (helper, name) -> {
                    Expression output = helper.byFeed().get(input);
                    if (output == null) {
                        return "0";
                    }
                    helpers.add(new Expression.Aliased(output, name + "_aid"));
                    return name + "_aid";
                });
        return "SELECT " + items + "\nFROM (" + plan.inputs().get(input).sqlWith(helpers) + ")\nWHERE "
                + selection
                        .condition(plan, key -> Optional.of(key.expected().get(input)))
                        .orElseThrow();
    }

    private String actual(Selection selection) {
        String table = plan.target().name().sql();
        String condition =
                selection.condition(plan, key -> Optional.of(key.actual())).orElseThrow();
        String key = Selection.hash(plan.comparison().keys(), PlannedColumn::actual);
        String unmerged = plan.comparison().keys().isEmpty()
                ? "1"
                : "%1$s GLOBAL IN (SELECT %1$s AS mvw_key FROM %2$s WHERE %3$s GROUP BY mvw_key HAVING count() > 1)"
                        .formatted(key, table, condition);
        return "SELECT " + items(0, unmerged, PlannedColumn::actual, (helper, name) -> "0") + "\nFROM " + table
                + (plan.readFinal() ? " FINAL" : "") + "\nWHERE " + condition;
    }

    private String items(
            long feedBit,
            String unmerged,
            Function<PlannedColumn, Expression> columnValue,
            BiFunction<SideValue.Aid, String, String> aidValue) {
        List<String> items = new ArrayList<>(List.of("toInt64(" + feedBit + ") AS mvw_feed"));
        List<PlannedColumn> keys = plan.comparison().keys();
        for (int key = 0; key < keys.size(); key++) {
            items.add(Sql.print(columnValue.apply(keys.get(key))) + " AS mvw_k" + key);
        }
        for (int index = 0; index < values.size(); index++) {
            String name = "mvw_v" + index;
            SideValue value = values.get(index);
            String sql = value instanceof SideValue.OfColumn of
                    ? Sql.print(columnValue.apply(of.column()))
                    : value instanceof SideValue.Aid helper
                            ? "toFloat64(" + aidValue.apply(helper, name) + ")"
                            : "toUInt8(" + unmerged + ")";
            items.add(sql + " AS " + name);
        }
        return String.join(", ", items);
    }
}
