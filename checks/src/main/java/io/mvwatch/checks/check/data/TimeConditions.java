package io.mvwatch.checks.check.data;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Sql;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tries a condition on a target's rows against the times at which the target differs. */
final class TimeConditions {
    private record Holds(long holds) {}

    private TimeConditions() {}

    /** False only if the parts of the condition that read nothing but the time key fail at each end of every difference. */
    static boolean mayHold(Expression condition, TimeKey timeKey, Collection<Mismatch> differences, Schema schema) {
        Set<String> column = Expressions.freeNames(timeKey.key().actual());
        Expression onTime = SqlTemplate.all(Expressions.conjuncts(condition).stream()
                .filter(part -> timeKey.key().actual() instanceof Identifier
                        && Expressions.freeNames(part).equals(column)
                        && new SourceExpression(part).isPerSourceRow())
                .toList());
        Expression anywhere = SqlTemplate.any(differences.stream()
                .flatMap(mismatch -> Stream.of(mismatch.first(), mismatch.last()))
                .limit(100)
                .map(position -> Expressions.substitute(
                        onTime, Map.of(Sql.columnName(timeKey.key().actual()), timeKey.valueAt(position))))
                .toList());
        try {
            return Evaluator.replaying(selection -> Catalog.EMPTY, new Environment(schema.zone(), schema.now(), ""))
                            .rows(
                                    SqlTemplate.select("SELECT toInt64(ifNull(_1, 0)) AS holds", anywhere),
                                    Selection.EVERYTHING,
                                    Holds.class)
                            .get(0)
                            .holds()
                    != 0;
        } catch (EngineException unknown) {
            return true;
        }
    }
}
