package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Operator.Precedence;
import io.mvwatch.engine.sql.Window.Bound;
import io.mvwatch.engine.sql.Window.Direction;
import java.util.List;
import java.util.Set;

/** Parses windows, and the sort keys that they share with ORDER BY. */
record WindowParser(Tokens tokens, ExpressionParser expressions) {
    private static final Set<String> PARTS = Set.of("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS");

    Window over() {
        return tokens.at("(") ? window() : new Window(tokens.name(), List.of(), List.of(), null);
    }

    Window.Named named() {
        String name = tokens.name();
        tokens.expect("AS");
        return new Window.Named(name, window());
    }

    List<OrderItem> orderBy() {
        return tokens.accept("ORDER", "BY") ? tokens.commaSeparated(this::orderItem) : List.of();
    }

    private OrderItem orderItem() {
        Expression key = expressions.aliased();
        boolean descending = descending();
        boolean nullsFirst = tokens.accept("NULLS", "FIRST");
        tokens.accept("NULLS", "LAST");
        String collation = tokens.accept("COLLATE") ? tokens.string() : null;
        OrderItem.Fill fill = tokens.accept("WITH", "FILL")
                ? new OrderItem.Fill(
                        expressions.after("FROM"),
                        expressions.after("TO"),
                        expressions.after("STEP"),
                        expressions.after("STALENESS"))
                : null;
        return new OrderItem(key, descending, nullsFirst, collation, fill);
    }

    boolean descending() {
        return !tokens.accept("ASC")
                && !tokens.accept("ASCENDING")
                && (tokens.accept("DESC") || tokens.accept("DESCENDING"));
    }

    private Window window() {
        tokens.expect("(");
        String base = tokens.peek().isName() && !tokens.peek().isAny(PARTS) ? tokens.name() : null;
        List<Expression> partitionBy =
                tokens.accept("PARTITION", "BY") ? tokens.commaSeparated(expressions::aliased) : List.of();
        List<OrderItem> orderBy = orderBy();
        Window.Frame frame = tokens.acceptOneOf(List.of(Window.Unit.values()))
                .map(this::frame)
                .orElse(null);
        tokens.expect(")");
        return new Window(base, partitionBy, orderBy, frame);
    }

    private Window.Frame frame(Window.Unit unit) {
        if (!tokens.accept("BETWEEN")) {
            return new Window.Frame(unit, bound(), new Bound(Direction.CURRENT_ROW, null));
        }
        Bound start = bound();
        tokens.expect("AND");
        return new Window.Frame(unit, start, bound());
    }

    private Bound bound() {
        if (tokens.accept("CURRENT", "ROW")) {
            return new Bound(Direction.CURRENT_ROW, null);
        }
        Expression offset = tokens.accept("UNBOUNDED") ? null : expressions.expression(Precedence.SUM);
        Direction direction = tokens.acceptOneOf(List.of(Direction.PRECEDING, Direction.FOLLOWING))
                .orElseThrow(() -> tokens.expected("PRECEDING or FOLLOWING"));
        return new Bound(direction, offset);
    }
}
