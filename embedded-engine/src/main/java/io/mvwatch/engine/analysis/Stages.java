package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds the steps that a clause's terms need, and checks that they may stand in that clause. */
final class Stages {
    private Stages() {}

    /** The plan with each arrayJoin and each random value in {@code terms} as a column. */
    static Plan prepare(Plan input, List<Term> terms, String clause) {
        Plan plan = input;
        Set<Term> provided = new HashSet<>(input.provides());
        for (Term term : Term.outermost(terms, found -> provided.contains(found) || isStep(found))) {
            if (!provided.contains(term)) {
                plan = prepare(plan, term.arguments(), clause);
                plan = term.is(Operation.Unnest.class)
                        ? new Plan.Unnest(plan, Map.of(term, term.arguments().get(0)), false)
                        : Plan.Project.extending(plan, Map.of(term, term));
                provided.addAll(plan.provides());
            }
        }
        requireComputable(terms, provided, clause);
        return plan;
    }

    static Plan filter(Plan input, Term condition, String clause) {
        requireCondition(condition, clause);
        return new Plan.Filter(prepare(input, List.of(condition), clause), condition);
    }

    static void requireCondition(Term condition, String clause) {
        DataType type = condition.type().unwrapped();
        if (!type.isNativeInteger() && !type.isFloat() && type != Types.NOTHING) {
            throw new ExecutionException(clause + " needs a condition, not " + condition.type());
        }
    }

    /** Refuses terms that scalar functions cannot compute from the provided ones. */
    static void requireComputable(List<Term> terms, Set<Term> provided, String clause) {
        for (Term term : Term.outermost(terms, found -> provided.contains(found) || isColumn(found))) {
            if (!provided.contains(term)) {
                throw new ExecutionException(misplaced(term.operation(), clause));
            }
        }
    }

    private static String misplaced(Operation operation, String clause) {
        if (operation instanceof Operation.Input input) {
            return "The column " + input.name() + " in " + clause
                    + " is neither in GROUP BY nor inside an aggregate function";
        } else if (operation instanceof Operation.Aggregate aggregate) {
            return "The aggregate function " + aggregate.name() + " cannot stand in " + clause;
        }
        return (operation instanceof Operation.Over ? "A window function" : "arrayJoin") + " cannot stand in " + clause;
    }

    private static boolean isStep(Term term) {
        return term.is(Operation.Unnest.class)
                || (term.operation() instanceof Operation.Scalar scalar
                        && scalar.purity() == Operation.Purity.RANDOM
                        && !term.needsParameters());
    }

    private static boolean isColumn(Term term) {
        return term.is(Operation.Input.class)
                || term.is(Operation.Aggregate.class)
                || term.is(Operation.Over.class)
                || term.is(Operation.Unnest.class);
    }
}
