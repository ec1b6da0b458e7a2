package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that the enclosing lambdas define.
 *
 * @param parameterCount how many parameters those lambdas have, hidden ones included
 */
record Locals(Map<String, Term> values, Map<String, Expression.Aliased> aliases, int parameterCount) {
    static final Locals NONE = new Locals(Map.of(), Map.of(), 0);

    /** The names inside a lambda whose parameters stand for {@code arguments}. */
    Locals enter(Expression.Lambda lambda, List<Term> arguments) {
        if (lambda.parameters().size() != arguments.size()) {
            throw new ExecutionException(
                    "The function " + Sql.print(lambda) + " does not take " + arguments.size() + " arguments");
        }
        Map<String, Term> newValues = new HashMap<>(values);
        for (int i = 0; i < arguments.size(); i++) {
            newValues.put(lambda.parameters().get(i), arguments.get(i));
        }
        Map<String, Expression.Aliased> newAliases = new HashMap<>(aliases);
        Scope.collectAliases(lambda.body(), alias -> newAliases.put(alias.alias(), alias));
        return new Locals(newValues, newAliases, parameterCount + arguments.size());
    }
}
