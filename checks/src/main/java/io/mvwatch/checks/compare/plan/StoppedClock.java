package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Puts a fixed time in place of {@code now()} and its relatives. */
public final class StoppedClock {
    private StoppedClock() {}

    public static Expression in(Expression expression, Instant time) {
        return Expressions.rewrite(expression, node -> stopped(node, time));
    }

    /** An output that is nothing but the clock stays as it is, since it cannot be reproduced to the second. */
    static Query inFilters(Query query, Instant time) {
        Query stopped = Queries.rewrite(query, node -> stopped(node, time));
        return query instanceof Select select
                ? ((Select) stopped).toBuilder().items(select.items()).build()
                : stopped;
    }

    private static Expression stopped(Expression node, Instant time) {
        if (!(node instanceof Call call)) {
            return node;
        }
        long seconds = time.getEpochSecond();
        return switch (call.name().toLowerCase(Locale.ROOT)) {
            case "now", "current_timestamp" -> expression("toDateTime(_1, _2)", seconds, call.arguments());
            case "now64" ->
                expression("toDateTime64(_1, _2)", seconds, call.arguments().isEmpty() ? List.of(3) : call.arguments());
            case "today", "current_date" -> expression("toDate(toDateTime(_1))", seconds);
            case "yesterday" -> expression("toDate(toDateTime(_1)) - 1", seconds);
            default -> node;
        };
    }
}
