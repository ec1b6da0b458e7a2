package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of both sides under the same names: keys as {@code mvw_k0…}, values as {@code mvw_v0…}. */
record SideQueries(AuditPlan plan, List<SideValue> values, List<Setting> targetSettings) {
    static String keyName(int index) {
        return "mvw_k" + index;
    }

    static String valueName(int index) {
        return "mvw_v" + index;
    }

    Query union(Selection selection) {
        return unionAll(Stream.concat(
                        IntStream.range(0, plan.inputs().size()).mapToObj(input -> expected(input, selection)),
                        Stream.of(actual(selection)))
                .toList());
    }

    /** The filter stands outside the view's query, where no alias of the view can capture its names. */
    private Select expected(int input, Selection selection) {
        List<Expression> helpers = new ArrayList<>();
        List<Expression> items =
                items(Mismatch.bitOf(input), FALSE, column -> column.expected().get(input), (helper, name) -> {
                    Expression output = helper.byInput().get(input);
                    if (output == null) {
                        return FALSE;
                    }
                    helpers.add(alias(output, name + "_helper"));
                    return name(name + "_helper");
                });
        return select(
                "SELECT _1 FROM _2 WHERE _3",
                items,
                plan.inputs().get(input).queryWith(helpers),
                selection.onOutputs(plan, input));
    }

    private Select actual(Selection selection) {
        Expression condition = selection.onTarget(plan);
        Expression key = Selection.hash(plan.comparison().keys(), PlannedColumn::actual);
        Expression unmerged = plan.comparison().keys().isEmpty()
                ? TRUE
                : expression(
                        "_1 GLOBAL IN _2",
                        key,
                        select(
                                "SELECT _1 AS mvw_key FROM _2 WHERE _3 GROUP BY mvw_key HAVING count() > 1",
                                key,
                                plan.target().name(),
                                condition));
        return select(
                        "SELECT _1 FROM _2 WHERE _3",
                        items(0, unmerged, PlannedColumn::actual, (helper, name) -> FALSE),
                        plan.storedRows(),
                        condition)
                .toBuilder()
                .settings(targetSettings)
                .build();
    }

    private List<Expression> items(
            long inputBit,
            Expression unmerged,
            Function<PlannedColumn, Expression> columnValue,
            BiFunction<SideValue.Helper, String, Expression> helperValue) {
        List<Expression> items = new ArrayList<>(List.of(expression("toInt64(_1) AS mvw_input", inputBit)));
        List<PlannedColumn> keys = plan.comparison().keys();
        for (int key = 0; key < keys.size(); key++) {
            items.add(alias(columnValue.apply(keys.get(key)), keyName(key)));
        }
        for (int index = 0; index < values.size(); index++) {
            SideValue value = values.get(index);
            items.add(alias(
                    value instanceof SideValue.OfColumn of
                            ? columnValue.apply(of.column())
                            : value instanceof SideValue.Helper helper
                                    ? expression("toFloat64(_1)", helperValue.apply(helper, valueName(index)))
                                    : expression("toUInt8(_1)", unmerged),
                    valueName(index)));
        }
        return items;
    }
}
