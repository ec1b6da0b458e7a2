package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT. Absent clauses are null or empty. {@code DISTINCT ON (k)} is {@code LIMIT 1 BY k},
 * and {@code ORDER BY ALL} has the single identifier {@code ALL} as its key.
 */
public record Select(
        List<With> with,
        boolean distinct,
        List<Expression> items,
        @Nullable Relation from,
        @Nullable Expression prewhere,
        @Nullable Expression where,
        @Nullable GroupBy groupBy,
        @Nullable Expression having,
        List<Window.Named> windows,
        @Nullable Expression qualify,
        List<OrderItem> orderBy,
        @Nullable List<Setting> interpolate,
        @Nullable Limit limitBy,
        @Nullable Limit limit,
        List<Setting> settings)
        implements Query {

    /** {@code SELECT items FROM from}. */
    public static Select of(List<Expression> items, @Nullable Relation from) {
        return new SelectBuilder().items(items).from(from).build();
    }

    public SelectBuilder toBuilder() {
        return new SelectBuilder(this);
    }

    /** One element of WITH. */
    public sealed interface With {}

    /** {@code WITH expression AS name}; the expression is normally {@link Expression.Aliased}. */
    public record WithExpression(Expression expression) implements With {}

    /** {@code WITH name [(columns)] AS [MATERIALIZED] (query)}. */
    public record WithQuery(String name, List<String> columns, Query query, boolean recursive, boolean materialized)
            implements With {
        public WithQuery withQuery(Query newQuery) {
            return new WithQuery(name, columns, newQuery, recursive, materialized);
        }
    }

    /** GROUP BY. Under GROUPING SETS each key is a {@code tuple} call that holds one set. */
    public record GroupBy(List<Expression> keys, boolean all, Grouping grouping, boolean totals) {
        public static GroupBy of(List<Expression> keys) {
            return new GroupBy(keys, false, Grouping.PLAIN, false);
        }
    }

    /** Which sets of keys are grouped. */
    public enum Grouping {
        PLAIN,
        ROLLUP,
        CUBE,
        SETS
    }

    /** LIMIT, with {@code by} filled only in LIMIT BY; a bare OFFSET has no count. */
    public record Limit(
            @Nullable Expression count, @Nullable Expression offset, List<Expression> by, boolean withTies) {}
}
