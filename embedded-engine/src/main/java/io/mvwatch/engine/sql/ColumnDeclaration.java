package io.mvwatch.engine.sql;

import org.jspecify.annotations.Nullable;

/** A column in CREATE or ALTER. NULL after the type is folded into it; codecs are dropped. */
public record ColumnDeclaration(
        String name,
        @Nullable TypeSyntax type,
        Kind kind,
        @Nullable Expression expression,
        @Nullable Expression ttl,
        @Nullable String comment) {

    /** Where the column's value comes from; ORDINARY has no expression, EPHEMERAL may have none. */
    public enum Kind {
        ORDINARY,
        DEFAULT,
        MATERIALIZED,
        ALIAS,
        EPHEMERAL
    }
}
