package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** What the array functions ask of their arguments. */
public final class Shapes {
    private Shapes() {}

    static DataType element(Call call, int index) {
        return call.type(index, ArrayType.class).element();
    }

    /** The supertype; where there is none ClickHouse makes a Variant or refuses. */
    static DataType common(Call call, List<DataType> types) {
        return Supertypes.find(types).orElseThrow(call::unsupported);
    }

    /** An integer argument in which a UInt64 too large for a long is the largest long. */
    static long integer(Call call, Arguments arguments, int index, int row) {
        long value = arguments.encoded(index).getLong(row);
        return value < 0 && call.type(index) == Types.UINT64 ? Long.MAX_VALUE : value;
    }

    /** Declines a Nullable argument of a function that gives an array, since each treats it in its own way. */
    public static void requireNoNullable(Call call) {
        if (IntStream.range(0, call.count())
                .anyMatch(index -> call.declaredType(index).isNullable())) {
            throw new UnsupportedException("a Nullable argument of " + call.name());
        }
    }

    /** The elements of the array arguments from {@code first} on, which must be equally long in each row. */
    public static List<Column> parallelElements(Call call, Arguments arguments, int first) {
        List<Column> elements = new ArrayList<>();
        for (int index = first; index < arguments.count(); index++) {
            if (!Arrays.equals(
                    arguments.arrays(first).offsets(), arguments.arrays(index).offsets())) {
                throw call.refuse("needs arrays of equal size");
            }
            elements.add(arguments.arrays(index).elements());
        }
        return elements;
    }

    static Column longsPerRow(int rows, IntToLongFunction value) {
        long[] results = new long[rows];
        Arrays.setAll(results, value);
        return new LongColumn(results);
    }
}
