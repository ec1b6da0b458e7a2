package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Walks and rewrites queries. */
public final class Queries {
    private Queries() {}

    /** The tables in every FROM and JOIN at any depth; names from WITH are not tables. */
    public static List<Relation.Table> tables(Query query) {
        List<Relation.Table> tables = new ArrayList<>();
        replaceTables(query, table -> {
            tables.add(table);
            return table;
        });
        return tables;
    }

    /** Replaces each of {@link #tables}. */
    public static Query replaceTables(Query query, Function<Relation.Table, Relation> replacement) {
        return new TableReplacer(replacement, Set.of()).query(query);
    }

    /** Gives the database to every table that has none. */
    public static Query qualify(Query query, String database) {
        return replaceTables(query, table -> table.withName(table.name().orIn(database)));
    }

    /**
     * The table whose inserts trigger a view with this query: the leftmost of the first SELECT,
     * through subqueries and names from WITH.
     */
    public static Optional<Relation.Table> source(Query query) {
        return source(query, Map.of());
    }

    private static Optional<Relation.Table> source(Query query, Map<String, Query> outer) {
        Select select = branches(query).get(0);
        Map<String, Query> named = new HashMap<>(outer);
        for (Select.With with : select.with()) {
            if (with instanceof Select.WithQuery definition) {
                named.put(definition.name(), definition.query());
            }
        }
        Relation first = select.from() == null ? null : leftmost(select.from());
        if (first instanceof Relation.Derived derived) {
            return source(derived.query(), named);
        }
        if (first instanceof Relation.Table table) {
            Query definition = table.name().isQualified()
                    ? null
                    : named.remove(table.name().name());
            return definition == null ? Optional.of(table) : source(definition, named);
        }
        return Optional.empty();
    }

    /** The first table, function or subquery of a FROM. */
    public static Relation leftmost(Relation relation) {
        if (relation instanceof Relation.Join join) {
            return leftmost(join.left());
        }
        return relation instanceof Relation.ArrayJoin join ? leftmost(join.input()) : relation;
    }

    /** The SELECTs that the query's set operations join, left to right. */
    public static List<Select> branches(Query query) {
        return query instanceof Query.SetOperation operation
                ? operation.operands().stream()
                        .flatMap(each -> branches(each).stream())
                        .toList()
                : List.of((Select) query);
    }

    /** Every SELECT in the query at any depth, outermost first. */
    public static List<Select> selects(Query query) {
        List<Select> found = new ArrayList<>();
        for (Select select : branches(query)) {
            found.add(select);
            mapSubqueries(select, inner -> {
                found.addAll(selects(inner));
                return inner;
            });
        }
        return found;
    }

    /** The expressions in the clauses of one SELECT, joins included. */
    public static List<Expression> expressions(Select select) {
        List<Expression> found = new ArrayList<>();
        mapExpressions(select, expression -> {
            found.add(expression);
            return expression;
        });
        return found;
    }

    /** Replaces each of {@link #expressions}. */
    public static Select mapExpressions(Select select, UnaryOperator<Expression> mapper) {
        return new ClauseMapper(mapper, UnaryOperator.identity(), with -> with).select(select);
    }

    /** Applies {@link Expressions#rewrite} to the expressions of every SELECT at any depth. */
    public static Query rewrite(Query query, UnaryOperator<Expression> rule) {
        if (query instanceof Query.SetOperation operation) {
            return new Query.SetOperation(
                    operation.operator(),
                    operation.operands().stream()
                            .map(each -> rewrite(each, rule))
                            .toList());
        }
        Select inner = mapSubqueries((Select) query, each -> rewrite(each, rule));
        return mapExpressions(inner, expression -> Expressions.rewrite(expression, rule));
    }

    /** Whether the call is IN or one of its relatives, whose right side may name a table. */
    public static boolean isMembership(Call call) {
        return call.arguments().size() == 2
                && Set.of("in", "notIn", "globalIn", "globalNotIn").contains(call.name());
    }

    private static Select mapSubqueries(Select select, UnaryOperator<Query> mapper) {
        return new ClauseMapper(
                        expression -> mapSubqueries(expression, mapper),
                        leaf -> leaf instanceof Relation.Derived derived
                                ? new Relation.Derived(mapper.apply(derived.query()), derived.alias())
                                : leaf,
                        with -> with.withQuery(mapper.apply(with.query())))
                .select(select);
    }

    static Expression mapSubqueries(Expression expression, UnaryOperator<Query> mapper) {
        return Expressions.rewrite(
                expression, node -> node instanceof Subquery inner ? new Subquery(mapper.apply(inner.query())) : node);
    }
}
