package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes the further outputs that some matches need from a view's query. */
final class HelperColumns {
    private HelperColumns() {}

    /** The size of the terms behind a float, which bounds the error of adding them in another order. */
    static Optional<Expression> magnitude(Output output) {
        if (!output.isAggregated()) {
            return Optional.empty();
        }
        return Expressions.find(output.local(), Call.class).stream()
                .filter(call -> AggregateName.base(call.name()).matches("sum(Kahan|WithOverflow)?|avg")
                        && !call.arguments().isEmpty())
                .<Expression>map(HelperColumns::magnitude)
                .reduce((left, right) -> Call.of("plus", left, right));
    }

    /** Whether all rows with the extreme key of an argMin or argMax have the same value. */
    static Optional<Expression> untied(Output output) {
        Call call = output.localAggregate().orElse(null);
        if (call == null
                || AggregateName.mergesStates(call.name())
                || call.arguments().size() < 2) {
            return Optional.empty();
        }
        List<Expression> arguments = call.arguments();
        List<Expression> counted = new ArrayList<>(
                List.of(Call.of("isNotNull", arguments.get(0)), Call.of("isNotNull", arguments.get(1))));
        counted.addAll(arguments.subList(2, arguments.size()));
        Expression hash = Call.of("cityHash64", Call.of("toString", Call.of("tuple", arguments.get(0))));
        String extreme = AggregateName.base(call.name()).equals("argMax") ? "maxIf" : "minIf";
        UnaryOperator<Expression> winner = tieBreak -> Call.of(
                "tupleElement",
                Call.of(
                        extreme,
                        Call.of("tuple", Call.of("assumeNotNull", arguments.get(1)), tieBreak),
                        Call.of("ifNull", Expressions.and(counted), Literal.of(0))),
                Literal.of(2));
        return Optional.of(
                Call.of("equals", winner.apply(hash), Call.of("bitNot", winner.apply(Call.of("bitNot", hash)))));
    }

    private static Expression magnitude(Call aggregate) {
        Expression term = aggregate.arguments().get(0);
        Expression size = Call.of(
                "abs",
                Call.of(
                        "toFloat64",
                        AggregateName.mergesStates(aggregate.name()) ? Call.of("finalizeAggregation", term) : term));
        return Call.of(
                "ifNull",
                Call.of(AggregateName.base(aggregate.name()).equals("avg") ? "max" : "sum", size),
                Literal.of(0));
    }
}
