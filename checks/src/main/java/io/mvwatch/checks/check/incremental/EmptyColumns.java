package io.mvwatch.checks.check.incremental;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Measures the harm of a column that its view no longer fills: how many rows of the target have it empty, and from when. */
record EmptyColumns(Connection connection, AuditPlan plan) {
    private record Found(long keys, long rows, long firstPosition, long lastPosition) {}

    Finding measured(DefinitionIssue issue) {
        TableInfo target = plan.target();
        TimeKey timeKey = plan.timeKey();
        List<ColumnInfo> columns = target.columns().stream()
                .filter(column -> issue.columns().contains(column.name()))
                .toList();
        Expression empty = all(columns.stream()
                .map(column -> expression(
                        "toString(tuple(_1)) = toString(tuple(defaultValueOfTypeName(_2)))",
                        name(column.name()),
                        column.typeName()))
                .toList());
        Optional<Measure> count = plan.comparison() instanceof Comparison.Groups groups
                ? groups.monotonicValue().filter(measure -> measure.tallies() == Measure.Tallies.ROWS)
                : Optional.empty();
        Query query = select(
                "SELECT count() AS mvw_keys, toInt64(_1) AS mvw_rows, min(_2) AS mvw_first, max(_2) AS mvw_last FROM _3 WHERE _4",
                count.<Expression>map(measure ->
                                Call.of(measure.fold(), measure.column().actual()))
                        .orElse(expression("count()")),
                timeKey == null ? FALSE : timeKey.position(timeKey.key().actual()),
                target.name(),
                empty);
        Found found = connection
                .rows(
                        Sql.print(select(
                                "SELECT mvw_keys AS keys, mvw_rows AS rows, mvw_first AS first_position, mvw_last AS last_position FROM _1",
                                query)),
                        Found.class)
                .get(0);
        Finding finding = issue.finding();
        if (found.keys() == 0) {
            return finding;
        }
        List<String> names = columns.stream().map(ColumnInfo::name).toList();
        return finding.withCause(finding.cause() + " The data shows it: " + String.join(", ", names)
                        + (names.size() == 1 ? " is" : " are") + " empty for "
                        + Figures.count(found.rows(), count.isPresent() ? "source row" : "row")
                        + (timeKey == null ? "" : " " + timeKey.describe(found.firstPosition(), found.lastPosition()))
                        + ".")
                .withEvidence(new Evidence(
                        finding.evidence().facts(),
                        new Difference(
                                timeKey == null
                                        ? null
                                        : timeKey.range(found.firstPosition(), found.lastPosition() + timeKey.step()),
                                found.keys(),
                                found.rows(),
                                names,
                                new TextTable(List.of(), List.of())),
                        null,
                        Sql.print(select("SELECT * FROM _1 WHERE _2 LIMIT 100", target.name(), empty))));
    }
}
