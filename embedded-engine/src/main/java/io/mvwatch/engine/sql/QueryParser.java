package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Select.GroupBy;
import io.mvwatch.engine.sql.Select.Grouping;
import io.mvwatch.engine.sql.Select.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses SELECT and the set operations between SELECTs. */
final class QueryParser {
    /** A subquery takes several times the stack of an operator in everything that walks it. */
    private static final int LEVELS_PER_QUERY = 6;

    private static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT");
    private static final Set<String> AFTER_COLUMN_NAMED_FROM =
            Set.of(",", "AS", "FROM", "=", "+", "-", "*", "/", ".", "[", "IN", "IS");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    QueryParser(Tokens tokens) {
        this.tokens = tokens;
        this.expressions = new ExpressionParser(tokens, this);
    }

    ExpressionParser expressions() {
        return expressions;
    }

    WindowParser windows() {
        return new WindowParser(tokens, expressions);
    }

    Query query() {
        return tokens.nested(LEVELS_PER_QUERY, () -> continuing(operand()));
    }

    boolean atSetOperator() {
        return tokens.peek().isAny(SET_OPERATORS);
    }

    /** Parses the set operations after the first operand; INTERSECT binds tightest. */
    Query continuing(Query first) {
        return chain(intersections(first), Set.of("UNION", "EXCEPT"), () -> intersections(operand()));
    }

    private Query intersections(Query first) {
        return chain(first, Set.of("INTERSECT"), this::operand);
    }

    private Query chain(Query first, Set<String> keywords, Supplier<Query> operand) {
        List<Query> operands = new ArrayList<>(List.of(first));
        Query.Operator current = null;
        while (tokens.peek().isAny(keywords)) {
            String name = tokens.next().keyword();
            boolean qualified = tokens.at("ALL") || tokens.at("DISTINCT");
            Query.Operator operator = Query.Operator.valueOf(
                    qualified ? name + "_" + tokens.next().keyword() : name);
            if (current != null && current != operator) {
                operands = new ArrayList<>(List.of(new Query.SetOperation(current, operands)));
                tokens.pushDown(LEVELS_PER_QUERY);
            }
            current = operator;
            operands.add(operand.get());
        }
        return current == null ? first : new Query.SetOperation(current, operands);
    }

    private Query operand() {
        return tokens.at("(") ? tokens.parenthesized(this::query) : select();
    }

    /** The elements of WITH, if it comes next. */
    List<Select.With> withClause() {
        if (!tokens.accept("WITH")) {
            return List.of();
        }
        boolean recursive = tokens.accept("RECURSIVE");
        return tokens.commaSeparated(() -> with(recursive));
    }

    private Select select() {
        SelectBuilder select = new SelectBuilder().with(withClause());
        RelationParser relations = new RelationParser(tokens, expressions, this);
        boolean fromFirst = tokens.accept("FROM");
        if (fromFirst) {
            select.from(relations.relation());
        }
        tokens.expect("SELECT");
        modifiers(select);
        select.items(items());
        if (!fromFirst && tokens.accept("FROM")) {
            select.from(relations.relation());
        } else if (tokens.at("ARRAY", "JOIN") || tokens.at("LEFT", "ARRAY")) {
            select.from(relations.joins(Relation.Table.of(new TableName("system", "one"))));
        }
        select.prewhere(expressions.after("PREWHERE")).where(expressions.after("WHERE"));
        select.groupBy(groupBy()).having(expressions.after("HAVING"));
        if (tokens.accept("WINDOW")) {
            select.windows(tokens.commaSeparated(windows()::named));
        }
        select.qualify(expressions.after("QUALIFY")).orderBy(windows().orderBy());
        if (tokens.accept("INTERPOLATE")) {
            select.interpolate(tokens.accept("(") ? tokens.until(")", this::interpolation) : List.of());
        }
        limits(select);
        return select.settings(expressions.settings()).build();
    }

    private Select.With with(boolean recursive) {
        return tokens.attempt(this::namedQueryHead)
                .<Select.With>map(head -> {
                    boolean materialized = tokens.accept("MATERIALIZED");
                    return new Select.WithQuery(
                            head.get(0),
                            head.subList(1, head.size()),
                            tokens.parenthesized(this::query),
                            recursive,
                            materialized);
                })
                .orElseGet(() -> new Select.WithExpression(expressions.aliased()));
    }

    /** The name and then the columns, if {@code name (columns) AS (} comes next. */
    private @Nullable List<String> namedQueryHead() {
        if (!tokens.peek().isName()) {
            return null;
        }
        List<String> names = new ArrayList<>(List.of(tokens.name()));
        if (tokens.accept("(")) {
            while (tokens.peek().isName() || tokens.accept(",")) {
                names.add(tokens.name());
            }
            tokens.accept(")");
        }
        return tokens.accept("AS") && (tokens.at("(") || tokens.at("MATERIALIZED", "(")) ? names : null;
    }

    private void modifiers(SelectBuilder select) {
        if (tokens.accept("DISTINCT", "ON", "(")) {
            select.limitBy(new Limit(Literal.of(1), null, tokens.until(")", expressions::aliased), false));
        } else if (!tokens.accept("ALL")) {
            select.distinct(tokens.accept("DISTINCT"));
        }
        if (tokens.at("TOP") && tokens.peek(1).kind() == Token.Kind.NUMBER) {
            tokens.next();
            select.limit(new Limit(Literal.of(tokens.integer()), null, List.of(), tokens.accept("WITH", "TIES")));
        }
    }

    private List<Expression> items() {
        List<Expression> items = new ArrayList<>();
        do {
            items.add(expressions.item());
        } while (tokens.accept(",")
                && !tokens.atStatementEnd()
                && !(tokens.at("FROM") && !tokens.peek(1).isAny(AFTER_COLUMN_NAMED_FROM)));
        return items;
    }

    private @Nullable GroupBy groupBy() {
        if (!tokens.accept("GROUP", "BY")) {
            boolean totals = tokens.accept("WITH", "TOTALS");
            return totals ? new GroupBy(List.of(), false, Grouping.PLAIN, true) : null;
        }
        Grouping grouping = Grouping.PLAIN;
        boolean all = tokens.accept("ALL");
        List<Expression> keys = List.of();
        if (tokens.accept("GROUPING", "SETS", "(")) {
            grouping = Grouping.SETS;
            keys = tokens.until(")", () -> new Call("tuple", groupingSet()));
        } else if (tokens.at("ROLLUP", "(") || tokens.at("CUBE", "(")) {
            grouping = Grouping.valueOf(tokens.next().keyword());
            keys = groupingSet();
        } else if (!all) {
            keys = tokens.commaSeparated(expressions::aliased);
        }
        if (tokens.accept("WITH", "ROLLUP")) {
            grouping = Grouping.ROLLUP;
        } else if (tokens.accept("WITH", "CUBE")) {
            grouping = Grouping.CUBE;
        }
        return new GroupBy(keys, all, grouping, tokens.accept("WITH", "TOTALS"));
    }

    private List<Expression> groupingSet() {
        return tokens.accept("(") ? tokens.until(")", expressions::aliased) : List.of(expressions.aliased());
    }

    private Setting interpolation() {
        String column = tokens.dottedName();
        Expression value = expressions.after("AS");
        return new Setting(column, value == null ? Expression.Identifier.of(column) : value);
    }

    private void limits(SelectBuilder select) {
        Limit limit = limit();
        if (limit != null && tokens.accept("BY")) {
            List<Expression> keys = tokens.commaSeparated(expressions::aliased);
            select.limitBy(new Limit(limit.count(), limit.offset(), keys, false));
            limit = limit();
        }
        if (limit != null) {
            select.limit(limit);
        }
    }

    private @Nullable Limit limit() {
        Expression count = expressions.after("LIMIT");
        Expression offset;
        if (count != null && tokens.accept(",")) {
            offset = count;
            count = expressions.aliased();
        } else {
            offset = expressions.after("OFFSET");
        }
        acceptRows();
        if (tokens.accept("FETCH", "FIRST") || tokens.accept("FETCH", "NEXT")) {
            count = expressions.expression();
            acceptRows();
            tokens.accept("ONLY");
        }
        return count == null && offset == null
                ? null
                : new Limit(count, offset, List.of(), tokens.accept("WITH", "TIES"));
    }

    private void acceptRows() {
        if (!tokens.accept("ROW")) {
            tokens.accept("ROWS");
        }
    }
}
