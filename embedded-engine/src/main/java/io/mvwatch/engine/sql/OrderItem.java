package io.mvwatch.engine.sql;

import org.jspecify.annotations.Nullable;

/** One key of ORDER BY. NULLs come last in either direction unless {@code nullsFirst}. */
public record OrderItem(
        Expression expression,
        boolean descending,
        boolean nullsFirst,
        @Nullable String collation,
        @Nullable Fill fill) {

    public static OrderItem ascending(Expression expression) {
        return new OrderItem(expression, false, false, null, null);
    }

    /** WITH FILL. */
    public record Fill(
            @Nullable Expression from,
            @Nullable Expression to,
            @Nullable Expression step,
            @Nullable Expression staleness) {}
}
