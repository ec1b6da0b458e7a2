package io.mvwatch.checks.compare.retention;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.util.Optional;

/** Tries the sums of a target on some source rows, since a type such as Decimal allows negative terms that the data never has. */
final class SumSigns {
    private static final int SAMPLED_ROWS = 50_000;

    private record Answer(boolean positive) {}

    private SumSigns() {}

    /** Whether no term is negative, so that rows which the source has forgotten cannot have cancelled a key. */
    static boolean neverNegative(AuditPlan plan, Connection connection) {
        if (!(plan.comparison() instanceof Comparison.Groups groups)) {
            return false;
        }
        return groups.measures().stream()
                .filter(Measure::isAdditive)
                .findFirst()
                .filter(sum -> plan.inputs().stream()
                        .allMatch(input -> term(input, sum)
                                .filter(term -> neverNegative(term, input, connection))
                                .isPresent()))
                .isPresent();
    }

    private static Optional<Expression> term(ViewInput input, Measure sum) {
        return input.onlyTable()
                .flatMap(table -> input.analysis().output(sum.column().name()))
                .filter(output -> output.value().isPerSourceRow()
                        && input.analysis().filters().stream().noneMatch(SourceExpression::isLookedUp))
                .flatMap(output -> output.isAggregated()
                        ? output.soleAggregate()
                                .filter(call ->
                                        AggregateName.finished(call.name()).equals("sum"))
                                .map(call -> call.arguments().get(0))
                        : Optional.of(output.value().expression()));
    }

    private static boolean neverNegative(Expression term, ViewInput input, Connection connection) {
        Query terms = SqlTemplate.select(
                "SELECT _1 AS mvw_term FROM _2 WHERE _3 LIMIT _4",
                term,
                input.source().name(),
                SqlTemplate.all(input.analysis().filters().stream()
                        .map(SourceExpression::expression)
                        .toList()),
                SAMPLED_ROWS);
        return connection
                .rows(
                        Sql.print(SqlTemplate.select(
                                "SELECT toBool(count() > 0 AND countIf(mvw_term < 0) = 0) AS positive FROM _1", terms)),
                        Answer.class)
                .get(0)
                .positive();
    }
}
