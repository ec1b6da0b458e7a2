package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Lambda;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The aliases of one SELECT. An alias wins over a column of its name, except inside its own definition. */
final class Aliases {
    private final Map<String, Expression> definitions = new HashMap<>();

    Aliases(List<Expression> expressions) {
        for (Expression expression : expressions) {
            Expressions.find(expression, Aliased.class)
                    .forEach(each -> definitions.put(each.alias(), each.expression()));
        }
    }

    boolean defines(String name) {
        return definitions.containsKey(name);
    }

    /** The expression without aliases; {@code column} says what becomes of each name that is left. */
    Expression expand(Expression expression, Function<Identifier, Expression> column) {
        return expand(expression, column, Set.of(), Set.of());
    }

    private Expression expand(
            Expression expression, Function<Identifier, Expression> column, Set<String> open, Set<String> parameters) {
        if (expression instanceof Aliased aliased) {
            return expand(aliased.expression(), column, union(open, List.of(aliased.alias())), parameters);
        }
        if (expression instanceof Lambda lambda) {
            return new Lambda(
                    lambda.parameters(), expand(lambda.body(), column, open, union(parameters, lambda.parameters())));
        }
        if (!(expression instanceof Identifier identifier)) {
            return Expressions.mapChildren(expression, child -> expand(child, column, open, parameters));
        }
        List<String> parts = identifier.parts();
        if (parameters.contains(parts.get(0))) {
            return elements(Identifier.of(parts.get(0)), parts);
        }
        Expression definition = open.contains(parts.get(0)) ? null : definitions.get(parts.get(0));
        return definition == null
                ? column.apply(identifier)
                : elements(expand(new Aliased(definition, parts.get(0)), column, open, parameters), parts);
    }

    private static Expression elements(Expression tuple, List<String> parts) {
        Expression result = tuple;
        for (String element : parts.subList(1, parts.size())) {
            result = Call.of("tupleElement", result, Literal.of(element));
        }
        return result;
    }

    private static Set<String> union(Set<String> names, List<String> more) {
        Set<String> all = new HashSet<>(names);
        all.addAll(more);
        return all;
    }
}
