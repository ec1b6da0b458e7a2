package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What may follow an asterisk or COLUMNS. */
public sealed interface ColumnTransformer {
    /** {@code EXCEPT (a, b)} or {@code EXCEPT 'pattern'}. */
    record Except(List<String> columns, @Nullable String pattern, boolean strict) implements ColumnTransformer {}

    /** {@code REPLACE (expression AS column)}. */
    record Replace(List<Expression.Aliased> replacements, boolean strict) implements ColumnTransformer {}

    /** {@code APPLY f}: an identifier, a lambda, or a call whose arguments are f's parameters. */
    record Apply(Expression function) implements ColumnTransformer {}
}
