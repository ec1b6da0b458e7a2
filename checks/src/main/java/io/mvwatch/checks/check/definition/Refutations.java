package io.mvwatch.checks.check.definition;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import java.util.List;
import java.util.Optional;

/** Builds the queries that test a warning on a view's output for some rows of its source. */
record Refutations(ViewContext context) {
    private static final int SAMPLED_ROWS = 50_000;

    /**
     * Whether columns follow from the target's key, as a name does from an id. A time alone decides nothing, and a
     * column that has had only one value shows nothing yet.
     */
    Optional<Query> followFromKey(List<String> columns) {
        TableInfo target = context.target();
        List<Expression> key = target.mergeKeyColumns().stream()
                .filter(column -> context.analysis()
                        .output(column)
                        .filter(output -> !isTime(output))
                        .isPresent())
                .map(SqlTemplate::name)
                .toList();
        Expression values =
                expression("tuple(_1)", columns.stream().map(SqlTemplate::name).toList());
        return sample().filter(unused -> !key.isEmpty())
                .map(rows -> select(
                        "SELECT toInt64(ifNull(max(mvw_values) = 1 AND (uniqExact(mvw_value) > 1 OR _1 > _2), 0)) AS refuted FROM _3",
                        select(
                                "SELECT count() FROM _1",
                                context.source().orElseThrow().name()),
                        SAMPLED_ROWS,
                        select(
                                "SELECT uniqExact(_1) AS mvw_values, any(_1) AS mvw_value FROM _2 GROUP BY _3",
                                values,
                                rows,
                                key)));
    }

    /** Whether numbers that could have a fraction never do. */
    Optional<Query> areWhole(List<String> columns) {
        Expression whole = all(columns.stream()
                .map(column -> expression("ifNull(_1 = floor(_1), 1)", name(column)))
                .toList());
        return sample().map(rows -> select("SELECT toInt64(count() > 0 AND min(_1)) AS refuted FROM _2", whole, rows));
    }

    private boolean isTime(Output output) {
        return TimeSteps.handlesTime(output.value().expression())
                || context.columnOf(output).filter(ColumnInfo::holdsTime).isPresent();
    }

    private Optional<Query> sample() {
        Query query = ViewQueries.withoutNeedlessSettings(context.query());
        return context.source()
                .filter(source -> source.kind().isAuditable()
                        && source.name().equals(context.view().source())
                        && !context.described().isEmpty()
                        && ViewQueries.whyNotRun(query, context.view().name().database(), context.lineage())
                                .isEmpty())
                .map(source -> ViewQueries.overSomeRows(query, source, TRUE, SAMPLED_ROWS));
    }
}
