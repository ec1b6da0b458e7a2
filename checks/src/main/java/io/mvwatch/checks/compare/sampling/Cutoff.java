package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import java.util.Optional;

/** A condition of a view that lets rows pass only from some time on. */
record Cutoff(Expression condition, String column, Expression bound) {
    static Optional<Cutoff> of(SourceExpression filter) {
        if (!(filter.expression() instanceof Call call)
                || !call.name().matches("(greater|less)(OrEquals)?")
                || filter.isLookedUp()) {
            return Optional.empty();
        }
        int subject = call.name().startsWith("greater") ? 0 : 1;
        Expression bound = call.arguments().get(1 - subject);
        return TimeSteps.orderedBy(call.arguments().get(subject))
                .filter(column -> Expressions.freeNames(bound).isEmpty())
                .map(column -> new Cutoff(call, column, bound));
    }
}
