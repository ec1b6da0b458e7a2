package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What FROM reads. Joins nest to the left. */
public sealed interface Relation {

    /** A table, a view or a name from WITH. */
    record Table(
            TableName name,
            @Nullable String alias,
            boolean isFinal,
            @Nullable Sample sample) implements Relation {
        public static Table of(TableName name) {
            return new Table(name, null, false, null);
        }

        public Table withName(TableName newName) {
            return new Table(newName, alias, isFinal, sample);
        }

        public Table withFinal(boolean newFinal) {
            return new Table(name, alias, newFinal, sample);
        }

        /** The name by which the query qualifies this table's columns. */
        public String visibleName() {
            return alias == null ? name.name() : alias;
        }
    }

    /** {@code SAMPLE ratio OFFSET offset}, each a number or a {@code divide} of two. */
    record Sample(Expression ratio, @Nullable Expression offset) {}

    /** A table function such as {@code numbers(10)}. */
    record TableFunction(Expression.Call call, @Nullable String alias, boolean isFinal) implements Relation {}

    /** A query in parentheses. */
    record Derived(Query query, @Nullable String alias) implements Relation {}

    /** A join, with ON, USING or neither. */
    record Join(
            Relation left,
            Relation right,
            JoinKind kind,
            Strictness strictness,
            boolean global,
            @Nullable Expression on,
            List<Expression> using)
            implements Relation {}

    /** {@code input [LEFT] ARRAY JOIN arrays}. */
    record ArrayJoin(Relation input, boolean left, List<Expression> arrays) implements Relation {}

    /** Which side keeps its unmatched rows. */
    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        CROSS,
        COMMA,
        PASTE
    }

    /** How many matches a row takes; unspecified means ALL by default. */
    enum Strictness {
        UNSPECIFIED,
        ALL,
        ANY,
        ASOF,
        SEMI,
        ANTI
    }
}
