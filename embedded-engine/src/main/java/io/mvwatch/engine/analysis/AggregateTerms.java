package io.mvwatch.engine.analysis;

import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * Makes the term of an aggregate. Like ClickHouse's optimiser it moves arithmetic with a constant out of sum, avg, min and
 * max, which changes how floats and decimals round: {@code sum(x / 3)} is {@code sum(x) / 3}.
 */
record AggregateTerms(TermFactory terms) {
    private static final Set<String> SCALING = Set.of("multiply", "divide");
    private static final Set<String> SHIFTING = Set.of("plus", "minus");

    Term of(String name, List<String> parameters, List<Term> arguments) {
        Term plain = plain(name, parameters, arguments);
        String function = name.toLowerCase(Locale.ROOT);
        if (arguments.size() != 1 || !Set.of("sum", "avg", "min", "max").contains(function)) {
            return plain;
        }
        String operator = terms.functionOf(arguments.get(0)).orElse("");
        List<Term> operands = arguments.get(0).arguments();
        if (!(SCALING.contains(operator) || SHIFTING.contains(operator))
                || operands.stream()
                        .anyMatch(operand -> !operand.type().unwrapped().isNumber())) {
            return plain;
        }
        int varying = operands.get(1).constant() != null ? 0 : 1;
        if (operands.get(1 - varying).constant() == null || (varying == 1 && operator.equals("divide"))) {
            return plain;
        }
        try {
            return function.equals("sum") && SHIFTING.contains(operator)
                    ? sumOfShifted(plain, operator, operands, varying)
                    : movedOut(plain, function, operator, operands, varying);
        } catch (ExecutionException noSuchArithmetic) {
            return plain;
        }
    }

    private Term movedOut(Term plain, String function, String operator, List<Term> operands, int varying) {
        boolean reverses = SCALING.contains(operator)
                ? valueOf(operands.get(1 - varying)) < 0
                : varying == 1 && operator.equals("minus");
        String inner =
                reverses && function.equals("min") ? "max" : reverses && function.equals("max") ? "min" : function;
        List<Term> moved = new ArrayList<>(operands);
        moved.set(varying, of(inner, List.of(), List.of(operands.get(varying))));
        Term result = terms.call(operator, moved);
        return result.type().equals(plain.type()) ? result : plain;
    }

    /** {@code sum(x + c)} is {@code sum(x) + c * count(x)}, for a bare column that has no NULL. */
    private Term sumOfShifted(Term plain, String operator, List<Term> operands, int varying) {
        Term column = operands.get(varying);
        Term constant = operands.get(1 - varying);
        if (!column.is(Operation.Input.class)
                || !column.type().isNumber()
                || !(constant.type().isInteger() || constant.type().isFloat())
                || !Double.isFinite(valueOf(constant))
                || (constant.type().isFloat() && valueOf(constant) < 0)) {
            return plain;
        }
        List<Term> moved = new ArrayList<>(operands);
        moved.set(varying, plain("sum", List.of(), List.of(column)));
        moved.set(1 - varying, terms.call("multiply", constant, plain("count", List.of(), List.of(column))));
        return terms.cast(terms.call(operator, moved), plain.type());
    }

    private Term plain(String name, List<String> parameters, List<Term> arguments) {
        AggregateFunction function = Aggregates.bind(
                name, parameters, arguments.stream().map(Term::type).toList());
        return terms.intern(
                List.of(name.toLowerCase(Locale.ROOT), parameters),
                new Operation.Aggregate(name, function),
                arguments,
                function.resultType());
    }

    private static double valueOf(Term constant) {
        return Numbers.doubles(constant.type(), Objects.requireNonNull(constant.constant()))[0];
    }
}
