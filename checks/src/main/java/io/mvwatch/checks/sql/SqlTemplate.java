package io.mvwatch.checks.sql;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds a syntax tree from a constant piece of SQL whose names {@code _1}, {@code _2}… are holes. A hole takes a tree,
 * a table, a number, or a string, which becomes a literal; so nothing that fills one can change the SQL around it. A
 * list fills a hole among a call's arguments, or among the outermost query's items and GROUP BY keys.
 */
public final class SqlTemplate {
    public static final Expression TRUE = Literal.of(1);
    public static final Expression FALSE = Literal.of(0);

    private static final Pattern HOLE = Pattern.compile("_\\d+");
    private static final String LIST = "(list)";
    private static final Map<String, Expression> EXPRESSIONS = new ConcurrentHashMap<>();
    private static final Map<String, Query> QUERIES = new ConcurrentHashMap<>();

    private SqlTemplate() {}

    public static Expression expression(String template, Object... holes) {
        return Expressions.rewrite(EXPRESSIONS.computeIfAbsent(template, Sql::expression), node -> fill(node, holes));
    }

    public static Select select(String template, Object... holes) {
        Query filled = Queries.rewrite(QUERIES.computeIfAbsent(template, Sql::query), node -> fill(node, holes));
        Select select = (Select) Queries.replaceTables(filled, table -> fill(table, holes));
        Select.GroupBy groupBy = select.groupBy();
        List<Expression> keys = groupBy == null ? List.of() : flattened(groupBy.keys());
        return select.toBuilder()
                .items(flattened(select.items()))
                .groupBy(keys.isEmpty() ? null : Select.GroupBy.of(keys))
                .where(TRUE.equals(select.where()) ? null : select.where())
                .build();
    }

    public static Expression name(String name) {
        return Identifier.of(name);
    }

    public static Expression alias(Expression value, String name) {
        return new Aliased(value, name);
    }

    public static Expression all(List<Expression> conditions) {
        return joined("and", conditions, TRUE);
    }

    public static Expression any(List<Expression> conditions) {
        return joined("or", conditions, FALSE);
    }

    public static Query unionAll(List<? extends Query> queries) {
        return queries.size() == 1
                ? queries.get(0)
                : new Query.SetOperation(Query.Operator.UNION_ALL, List.copyOf(queries));
    }

    /** An aggregate call; the parameters are as a state's type names them. */
    public static Expression aggregate(String function, List<String> parameters, Expression... arguments) {
        return new Call(
                function,
                parameters.stream().map(Sql::expression).toList(),
                List.of(arguments),
                Expression.Nulls.UNSPECIFIED);
    }

    private static Expression joined(String operator, List<Expression> conditions, Expression neutral) {
        List<Expression> kept = conditions.stream()
                .filter(each -> !each.equals(neutral))
                .distinct()
                .toList();
        return kept.isEmpty() ? neutral : kept.size() == 1 ? kept.get(0) : new Call(operator, kept);
    }

    private static Expression fill(Expression node, Object[] holes) {
        if (node instanceof Identifier name && HOLE.matcher(name.name()).matches()) {
            return tree(holes[Integer.parseInt(name.name().substring(1)) - 1]);
        }
        return node instanceof Call call ? call.withArguments(flattened(call.arguments())) : node;
    }

    private static Relation fill(Relation.Table table, Object[] holes) {
        if (table.name().isQualified() || !HOLE.matcher(table.name().name()).matches()) {
            return table;
        }
        Object value = holes[Integer.parseInt(table.name().name().substring(1)) - 1];
        if (value instanceof Query query) {
            return new Relation.Derived(query, table.alias());
        }
        return value instanceof TableName name ? table.withName(name) : (Relation) value;
    }

    private static Expression tree(Object value) {
        if (value instanceof List<?> elements) {
            return new Call(LIST, elements.stream().map(SqlTemplate::tree).toList());
        }
        if (value instanceof Query query) {
            return new Subquery(query);
        }
        if (value instanceof Double real) {
            return new Literal.Real(real);
        }
        if (value instanceof Number whole) {
            return Literal.of(whole.longValue());
        }
        if (value instanceof DataType type) {
            return Literal.of(type.toString());
        }
        return value instanceof String text ? Literal.of(text) : (Expression) value;
    }

    private static List<Expression> flattened(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(each -> each instanceof Call call && call.name().equals(LIST)
                        ? call.arguments().stream()
                        : Stream.of(each))
                .toList();
    }
}
