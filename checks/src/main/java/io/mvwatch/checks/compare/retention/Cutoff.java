package io.mvwatch.checks.compare.retention;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.compare.parts.Mutation;
import io.mvwatch.checks.compare.plan.StoppedClock;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A condition that rows pass only from some time on: a view's filter, or what a DELETE of old rows has left. */
record Cutoff(Expression condition, String column, Expression bound, boolean ofSomeRows) {
    static Optional<Cutoff> of(Expression condition) {
        if (!(condition instanceof Call call)
                || !call.name().matches("(greater|less)(OrEquals)?")
                || new SourceExpression(condition).isLookedUp()) {
            return Optional.empty();
        }
        int subject = call.name().startsWith("greater") ? 0 : 1;
        Expression bound = call.arguments().get(1 - subject);
        return TimeSteps.orderedBy(call.arguments().get(subject))
                .filter(column -> Expressions.freeNames(bound).isEmpty())
                .map(column -> new Cutoff(call, column, bound, false));
    }

    /** The cutoffs of a mutation that deletes everything before some time, and not a range in the middle. */
    static Stream<Cutoff> leftBy(Mutation mutation) {
        return mutation
                .deletedRows()
                .map(where -> StoppedClock.in(where, Instant.ofEpochSecond(mutation.createdAt())))
                .stream()
                .flatMap(where -> where instanceof Call call && call.name().equals("or")
                        ? call.arguments().stream()
                        : Stream.of(where))
                .map(Expressions::conjuncts)
                .flatMap(conditions -> conditions.stream()
                        .flatMap(condition -> opposite(condition).flatMap(Cutoff::of).stream())
                        .filter(cutoff -> conditions.stream()
                                .flatMap(other -> of(other).stream())
                                .noneMatch(lower -> lower.column().equals(cutoff.column())))
                        .map(cutoff -> new Cutoff(
                                cutoff.condition(), cutoff.column(), cutoff.bound(), conditions.size() > 1)));
    }

    private static Optional<Expression> opposite(Expression condition) {
        Map<String, String> opposites = Map.of(
                "less",
                "greaterOrEquals",
                "lessOrEquals",
                "greater",
                "greater",
                "lessOrEquals",
                "greaterOrEquals",
                "less");
        return condition instanceof Call call
                ? Optional.ofNullable(opposites.get(call.name())).map(call::withName)
                : Optional.empty();
    }
}
