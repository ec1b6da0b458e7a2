package io.mvwatch.engine.sql;

/** What stands between a type's parentheses. */
public sealed interface TypeArgument
        permits TypeSyntax, TypeArgument.Field, TypeArgument.Value, TypeArgument.EnumValue, TypeArgument.Option {

    /** {@code name Type} in a Tuple, Nested or JSON. */
    record Field(String name, TypeSyntax type) implements TypeArgument {}

    /** A precision, length, time zone, parameter or unnumbered Enum label: normally a literal. */
    record Value(Expression value) implements TypeArgument {}

    /** {@code 'label' = number}. */
    record EnumValue(String label, long number) implements TypeArgument {}

    /** {@code max_types = 8} or {@code SKIP path}, as SQL. */
    record Option(String sql) implements TypeArgument {}
}
