package io.mvwatch.checks.compare;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.PlannedColumn;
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
                        IntStream.range(0, plan.feeds().size()).mapToObj(feed -> expected(feed, selection)),
                        Stream.of(actual(selection)))
                .collect(joining("\nUNION ALL\n"));
    }

    /** The filter stands outside the view's query, where no alias of the view can capture its names. */
    String expected(int feed, Selection selection) {
        List<Expression> aids = new ArrayList<>();
        String items = items(Mismatch.bitOf(feed), column -> column.expected().get(feed), (aid, name) -> {
            Expression output = aid.byFeed().get(feed);
            if (output == null) {
                return "0";
            }
            aids.add(new Expression.Aliased(output, name + "_aid"));
            return name + "_aid";
        });
        return "SELECT " + items + "\nFROM (" + plan.feeds().get(feed).sqlWith(aids) + ")\nWHERE "
                + selection
                        .condition(plan, key -> Optional.of(key.expected().get(feed)))
                        .orElseThrow();
    }

    private String actual(Selection selection) {
        return "SELECT " + items(0, PlannedColumn::actual, (aid, name) -> "0") + "\nFROM "
                + plan.target().name().sql() + (plan.readFinal() ? " FINAL" : "") + "\nWHERE "
                + selection.condition(plan, key -> Optional.of(key.actual())).orElseThrow();
    }

    private String items(
            long feedBit,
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
            items.add((value instanceof SideValue.OfColumn of
                            ? Sql.print(columnValue.apply(of.column()))
                            : "toFloat64(" + aidValue.apply((SideValue.Aid) value, name) + ")")
                    + " AS " + name);
        }
        return String.join(", ", items);
    }
}
