package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is known about an argument when a function is bound. */
public sealed interface Argument {
    static Value of(DataType type) {
        return new Value(type, null);
    }

    static Value constant(DataType type, Column single) {
        return new Value(type, single.flat());
    }

    /** A column; {@code constant} is its one row if all rows are the same. */
    record Value(DataType type, @Nullable Column constant) implements Argument {}

    /** A lambda, which gives the type of its result for the types of its parameters. */
    record Lambda(int parameterCount, Function<List<DataType>, DataType> binder) implements Argument {}
}
