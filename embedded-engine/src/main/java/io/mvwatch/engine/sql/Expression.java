package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression. As in ClickHouse, every operator is a {@link Call}: {@code a + b} is {@code
 * plus(a, b)}, {@code [1]} is {@code array(1)}, {@code x::T} is {@code CAST(x, 'T')}, {@code
 * INTERVAL 1 DAY} is {@code toIntervalDay(1)} and CASE is {@code multiIf} or {@code
 * caseWithExpression}.
 */
public sealed interface Expression
        permits Literal,
                Expression.Identifier,
                Expression.Call,
                Expression.WindowCall,
                Expression.Lambda,
                Expression.Aliased,
                Expression.Subquery,
                Expression.Asterisk,
                Expression.Placeholder {

    /** A name such as {@code a}, {@code t.a} or {@code db.t.a}, unquoted. */
    record Identifier(List<String> parts) implements Expression {
        public Identifier {
            parts = List.copyOf(parts);
        }

        public static Identifier of(String... parts) {
            return new Identifier(List.of(parts));
        }

        /** The parts joined by dots, which is also the name of a Nested column. */
        public String name() {
            return String.join(".", parts);
        }
    }

    /**
     * {@code name(parameters)(arguments)}, with the name in the case in which it was written. {@code
     * count(*)} has an {@link Asterisk} argument, {@code count(DISTINCT x)} is {@code
     * countDistinct(x)}, and {@code FILTER (WHERE c)} becomes the -If combinator.
     */
    record Call(String name, List<Expression> parameters, List<Expression> arguments, Nulls nulls)
            implements Expression {
        public Call {
            parameters = List.copyOf(parameters);
            arguments = List.copyOf(arguments);
        }

        public Call(String name, List<Expression> arguments) {
            this(name, List.of(), arguments, Nulls.UNSPECIFIED);
        }

        public static Call of(String name, Expression... arguments) {
            return new Call(name, List.of(arguments));
        }

        public Call withName(String newName) {
            return new Call(newName, parameters, arguments, nulls);
        }

        public Call withArguments(List<Expression> newArguments) {
            return new Call(name, parameters, newArguments, nulls);
        }
    }

    /** RESPECT NULLS or IGNORE NULLS after a call. */
    enum Nulls {
        UNSPECIFIED,
        RESPECT,
        IGNORE
    }

    /** {@code function OVER window}. */
    record WindowCall(Call function, Window window) implements Expression {}

    /** {@code (x, y) -> body}. */
    record Lambda(List<String> parameters, Expression body) implements Expression {
        public Lambda {
            parameters = List.copyOf(parameters);
        }
    }

    /** {@code expression AS alias}, which ClickHouse allows at any depth. */
    record Aliased(Expression expression, String alias) implements Expression {}

    /** A query in parentheses: a scalar, or the argument of {@code in} or {@code exists}. */
    record Subquery(Query query) implements Expression {}

    /**
     * {@code *}, {@code t.*}, {@code COLUMNS('pattern')} or {@code COLUMNS(a, b)}; a plain asterisk
     * has no pattern and no columns.
     */
    record Asterisk(
            List<String> qualifier,
            @Nullable String pattern,
            List<Identifier> columns,
            List<ColumnTransformer> transformers)
            implements Expression {
        public static final Asterisk ALL = new Asterisk(List.of(), null, List.of(), List.of());

        public Asterisk {
            qualifier = List.copyOf(qualifier);
            columns = List.copyOf(columns);
            transformers = List.copyOf(transformers);
        }
    }

    /** A query parameter, <code>{name:Type}</code>. */
    record Placeholder(String name, TypeSyntax type) implements Expression {}
}
