package io.mvwatch.engine.sql;

import java.util.List;

/**
 * A data type as written. In {@code AggregateFunction(quantiles(0.5), UInt8)} the function, too, is
 * a {@code TypeSyntax} argument, with its parameters as values.
 */
public record TypeSyntax(String name, List<TypeArgument> arguments) implements TypeArgument {
    public TypeSyntax {
        arguments = List.copyOf(arguments);
    }

    public static TypeSyntax of(String name, TypeArgument... arguments) {
        return new TypeSyntax(name, List.of(arguments));
    }
}
