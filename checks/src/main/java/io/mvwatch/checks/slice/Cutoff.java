package io.mvwatch.checks.slice;

import io.mvwatch.checks.shape.TimeSteps;
import io.mvwatch.checks.shape.Traced;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import java.util.Optional;

/** A condition of a view that lets rows pass only from some time on. */
record Cutoff(Expression condition, String column, Expression bound) {
    static Optional<Cutoff> of(Traced filter) {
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
