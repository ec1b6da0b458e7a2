package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The functions that compare the elements of two arrays, or those of one with a value. */
public final class ArraySequences {
    private ArraySequences() {}

    public static void declare(Family family) {
        family.add(
                "hasSubstr",
                call -> ofTwo(
                        call,
                        element -> Types.UINT8,
                        (left, right) -> Collections.indexOfSubList(left, right) < 0 ? 0L : 1L));
        family.add("arrayExcept", call -> {
            if (!call.type(0).equals(call.type(1))) {
                throw call.unsupported();
            }
            return ofTwo(
                    call,
                    ArrayType::new,
                    (left, right) ->
                            left.stream().filter(item -> !right.contains(item)).toList());
        });
        family.add("cosineDistance", call -> {
                    if (!call.types().stream().allMatch(new ArrayType(Types.FLOAT64)::equals)) {
                        throw call.unsupported();
                    }
                    call.requireCount(2);
                    return Kernels.perRow(Types.FLOAT64, (arguments, row, output) -> {
                        List<Column> sides = Shapes.parallelElements(call, arguments, 0);
                        ArrayColumn arrays = arguments.arrays(0);
                        output.appendDouble(1
                                - product(arrays, row, sides.get(0), sides.get(1))
                                        / Math.sqrt(product(arrays, row, sides.get(0), sides.get(0))
                                                * product(arrays, row, sides.get(1), sides.get(1))));
                    });
                })
                .alias("distanceCosine");
    }

    private static double product(ArrayColumn arrays, int row, Column left, Column right) {
        double sum = 0;
        for (int position = arrays.start(row); position < arrays.end(row); position++) {
            sum += left.getDouble(position) * right.getDouble(position);
        }
        return sum;
    }

    private static Bound ofTwo(
            Call call, UnaryOperator<DataType> result, BiFunction<List<?>, List<?>, Object> function) {
        call.requireCount(2);
        Shapes.requireNoNullable(call);
        DataType element = Shapes.common(call, List.of(Shapes.element(call, 0), Shapes.element(call, 1)));
        if (Types.has(element, DataType::isFloat)) {
            throw call.unsupported();
        }
        List<UnaryOperator<Column>> casts = call.types().stream()
                .map(type -> call.cast(type, new ArrayType(element)))
                .toList();
        return new Bound(result.apply(element), arguments -> {
            ArrayColumn left =
                    (ArrayColumn) casts.get(0).apply(arguments.column(0)).flat();
            ArrayColumn right =
                    (ArrayColumn) casts.get(1).apply(arguments.column(1)).flat();
            ColumnBuilder output = ColumnBuilder.of(result.apply(element));
            IntStream.range(0, arguments.rows())
                    .forEach(row -> output.appendValue(function.apply(left.value(row), right.value(row))));
            return output.build();
        });
    }
}
