package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;

/** Writes the DDL of a small view that counts what a source without rows was given, for its siblings to be compared with. */
final class CountingView {
    private CountingView() {}

    static String advice(MaterializedView view, TableInfo source, Lineage lineage) {

        TableInfo target = lineage.schema().table(lineage.local(view.target())).orElse(source);
        KeptTotals kept = KeptTotals.of(view, target, lineage);
        KeptTotals.Total total = kept.shares().keySet().stream().findFirst().orElse(null);
        if (total == null) {
            TableName copy =
                    new TableName(source.name().database(), source.name().name() + "_copy");
            return "Keep the source's rows for a few days, and mvwatch will compare the view with them:\n"
                    + "CREATE MATERIALIZED VIEW " + copy.sql()
                    + " ENGINE = MergeTree ORDER BY tuple() TTL kept_at + INTERVAL 3 DAY AS "
                    + Sql.print(select("SELECT *, now() AS kept_at FROM _1", source.name()));
        }
        List<Expression> keys = kept.times().stream()
                .limit(1)
                .map(time -> alias(
                        TimeSteps.step(time.value().expression()) < 3_600
                                ? expression(
                                        "toStartOfHour(_1)",
                                        name(TimeSteps.orderedBy(time.value().expression())
                                                .orElseThrow()))
                                : time.value().expression(),
                        "counted_at"))
                .toList();
        List<Expression> grouped = keys.isEmpty() ? List.of() : List.of(name("counted_at"));
        Select query = select(
                "SELECT _1, _2 AS counted FROM _3 WHERE _4 GROUP BY _5",
                keys,
                total.aggregate(),
                source.name(),
                all(total.conditions().stream()
                        .sorted(Comparator.comparing(Sql::print))
                        .toList()),
                grouped);
        return "Add a view that counts the same rows, and mvwatch will compare the two from then on:\n"
                + "CREATE MATERIALIZED VIEW "
                + new TableName(view.name().database(), view.name().name() + "_count").sql()
                + " ENGINE = SummingMergeTree ORDER BY " + Sql.print(Expressions.tuple(grouped)) + " AS "
                + Sql.print(query);
    }
}
