package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Asterisk;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Lambda;
import io.mvwatch.engine.sql.Expression.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Walks and rewrites expressions. A subquery is a leaf here; {@link Queries} goes inside. */
public final class Expressions {
    private Expressions() {}

    /** The expression with each direct child replaced. */
    public static Expression mapChildren(Expression expression, UnaryOperator<Expression> mapper) {
        if (expression instanceof Call call) {
            return mapCall(call, mapper);
        }
        if (expression instanceof Aliased aliased) {
            return new Aliased(mapper.apply(aliased.expression()), aliased.alias());
        }
        if (expression instanceof Lambda lambda) {
            return new Lambda(lambda.parameters(), mapper.apply(lambda.body()));
        }
        if (expression instanceof WindowCall call) {
            return new WindowCall(mapCall(call.function(), mapper), mapWindow(call.window(), mapper));
        }
        if (expression instanceof Asterisk asterisk) {
            return new Asterisk(
                    asterisk.qualifier(),
                    asterisk.pattern(),
                    asterisk.columns(),
                    asterisk.transformers().stream()
                            .map(each -> mapTransformer(each, mapper))
                            .toList());
        }
        return expression;
    }

    /** The direct children. Those of a window call are its arguments and keys, not its function. */
    public static List<Expression> children(Expression expression) {
        List<Expression> children = new ArrayList<>();
        mapChildren(expression, child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** The expression and everything in it, parents first. */
    public static Stream<Expression> walk(Expression expression) {
        List<Expression> found = new ArrayList<>();
        collect(expression, found);
        return found.stream();
    }

    /** Every node of one kind, parents first. */
    public static <T extends Expression> List<T> find(Expression expression, Class<T> kind) {
        return walk(expression).filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Applies the rule to every node, children first; what it returns is not visited again. */
    public static Expression rewrite(Expression expression, UnaryOperator<Expression> rule) {
        return rule.apply(mapChildren(expression, child -> rewrite(child, rule)));
    }

    /** Replaces identifiers by name, except where a lambda's parameter hides the name. */
    public static Expression substitute(Expression expression, Map<String, Expression> values) {
        if (expression instanceof Identifier identifier) {
            return values.getOrDefault(identifier.name(), identifier);
        }
        if (expression instanceof Lambda lambda) {
            Map<String, Expression> visible = new HashMap<>(values);
            lambda.parameters().forEach(visible::remove);
            return new Lambda(lambda.parameters(), substitute(lambda.body(), visible));
        }
        return mapChildren(expression, child -> substitute(child, values));
    }

    /** The names that the expression reads, without the parameters of its lambdas. */
    public static Set<String> freeNames(Expression expression) {
        Set<String> names = new LinkedHashSet<>();
        if (expression instanceof Identifier identifier) {
            names.add(identifier.name());
        }
        children(expression).forEach(child -> names.addAll(freeNames(child)));
        if (expression instanceof Lambda lambda) {
            lambda.parameters().forEach(names::remove);
        }
        return names;
    }

    /** The expression without its outermost alias. */
    public static Expression unaliased(Expression expression) {
        return expression instanceof Aliased aliased ? unaliased(aliased.expression()) : expression;
    }

    /** The elements of a tuple; any other expression is its own only element. */
    public static List<Expression> tupleElements(Expression expression) {
        return expression instanceof Call call && call.name().equals("tuple") ? call.arguments() : List.of(expression);
    }

    /** The only element, or a tuple of the elements. */
    public static Expression tuple(List<Expression> elements) {
        return elements.size() == 1 ? elements.get(0) : new Call("tuple", elements);
    }

    /** The conditions that AND joins, at any depth. */
    public static List<Expression> conjuncts(Expression condition) {
        return condition instanceof Call call && call.name().equals("and")
                ? call.arguments().stream()
                        .flatMap(each -> conjuncts(each).stream())
                        .toList()
                : List.of(condition);
    }

    /** The conditions joined by AND; true if there are none. */
    public static Expression and(List<Expression> conditions) {
        if (conditions.isEmpty()) {
            return Literal.of(1);
        }
        return conditions.size() == 1 ? conditions.get(0) : new Call("and", conditions);
    }

    static List<Expression> mapAll(List<Expression> expressions, UnaryOperator<Expression> mapper) {
        List<Expression> mapped = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            mapped.add(mapper.apply(expression));
        }
        return List.copyOf(mapped);
    }

    static Window mapWindow(Window window, UnaryOperator<Expression> mapper) {
        return new Window(
                window.base(),
                mapAll(window.partitionBy(), mapper),
                mapOrder(window.orderBy(), mapper),
                window.frame());
    }

    static List<OrderItem> mapOrder(List<OrderItem> items, UnaryOperator<Expression> mapper) {
        return items.stream()
                .map(item -> new OrderItem(
                        mapper.apply(item.expression()),
                        item.descending(),
                        item.nullsFirst(),
                        item.collation(),
                        item.fill()))
                .toList();
    }

    static Call mapCall(Call call, UnaryOperator<Expression> mapper) {
        return new Call(call.name(), mapAll(call.parameters(), mapper), mapAll(call.arguments(), mapper), call.nulls());
    }

    private static ColumnTransformer mapTransformer(ColumnTransformer transformer, UnaryOperator<Expression> mapper) {
        if (transformer instanceof ColumnTransformer.Replace replace) {
            return new ColumnTransformer.Replace(
                    replace.replacements().stream()
                            .map(each -> new Aliased(mapper.apply(each.expression()), each.alias()))
                            .toList(),
                    replace.strict());
        }
        return transformer;
    }

    private static void collect(Expression expression, List<Expression> found) {
        found.add(expression);
        for (Expression child : children(expression)) {
            collect(child, found);
        }
    }
}
