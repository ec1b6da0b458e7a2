package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays as sets and as vectors, and arrayFold. */
public final class ArraySets {
    private ArraySets() {}

    public static void declare(Family family) {
        family.add("arrayIntersect", ArraySets::intersect);
        family.add("arrayFold", ArraySets::fold).with(Trait.HIGHER_ORDER);
        family.add("arrayProduct", call -> {
            call.requireCount(1);
            return overVectors(
                    call, (values, same) -> Arrays.stream(values).reduce(1, (product, value) -> product * value));
        });
        family.add("L1Distance", call -> distance(call, Math::abs, DoubleUnaryOperator.identity()))
                .alias("distanceL1");
        family.add("L2Distance", call -> distance(call, gap -> gap * gap, Math::sqrt))
                .alias("distanceL2");
    }

    /** The elements come in the order of the first array. */
    private static Bound intersect(Call call) {
        DataType element = Shapes.element(call, 0);
        if (element.isNullable() || element.isFloat() || !call.types().stream().allMatch(call.type(0)::equals)) {
            throw call.unsupported();
        }
        return Kernels.perRow(call.type(0), (arguments, row, output) -> {
            Set<@Nullable Object> common =
                    new LinkedHashSet<>(arguments.arrays(0).value(row));
            for (int index = 1; index < arguments.count(); index++) {
                common.retainAll(new HashSet<>(arguments.arrays(index).value(row)));
            }
            output.appendValue(new ArrayList<>(common));
        });
    }

    /** Each step takes the next element of all rows that still have one. */
    private static Bound fold(Call call) {
        call.requireCount(3, Integer.MAX_VALUE);
        int last = call.count() - 1;
        DataType type = call.type(last);
        Shapes.requireNoNullable(call);
        if (!call.bindLambda(
                        0,
                        Stream.concat(
                                        Stream.of(type),
                                        IntStream.range(1, last).mapToObj(index -> Shapes.element(call, index)))
                                .toList())
                .equals(type)) {
            throw call.refuse("needs a lambda whose result has the type of the starting value");
        }
        return new Bound(type, arguments -> {
            ArrayColumn arrays = arguments.arrays(1);
            List<Column> elements = Shapes.parallelElements(
                    call,
                    new Arguments(
                            IntStream.range(1, last).mapToObj(arguments::column).toList(), arguments.rows()),
                    0);
            @Nullable
            Object[] totals = IntStream.range(0, arguments.rows())
                    .mapToObj(arguments.column(last)::value)
                    .toArray();
            int[] open = IntStream.range(0, totals.length)
                    .filter(row -> arrays.length(row) > 0)
                    .toArray();
            for (int step = 0; open.length > 0; step++) {
                int done = step;
                List<Column> parameters = new ArrayList<>(Columns.take(
                        elements,
                        IntStream.of(open).map(row -> arrays.start(row) + done).toArray()));
                parameters.add(0, column(type, totals, open));
                Column results = arguments.applyLambda(0, parameters, open);
                for (int index = 0; index < open.length; index++) {
                    totals[open[index]] = results.value(index);
                }
                open = IntStream.of(open)
                        .filter(row -> arrays.length(row) > done + 1)
                        .toArray();
            }
            return column(type, totals, Rows.range(0, totals.length));
        });
    }

    private static Column column(DataType type, @Nullable Object[] values, int[] rows) {
        ColumnBuilder output = ColumnBuilder.of(type);
        IntStream.of(rows).forEach(row -> output.appendValue(values[row]));
        return output.build();
    }

    private static Bound distance(Call call, DoubleUnaryOperator term, DoubleUnaryOperator finish) {
        call.requireCount(2);
        return overVectors(
                call,
                (left, right) -> finish.applyAsDouble(IntStream.range(0, left.length)
                        .mapToDouble(index -> term.applyAsDouble(left[index] - right[index]))
                        .reduce(0, Double::sum)));
    }

    /** A function of the first and the last argument as numbers. */
    private static Bound overVectors(Call call, ToDoubleBiFunction<double[], double[]> function) {
        if (!call.types().stream()
                .allMatch(type -> type instanceof ArrayType array
                        && (array.element().isNativeInteger() || array.element() == Types.FLOAT64))) {
            throw call.unsupported();
        }
        int last = call.count() - 1;
        return new Bound(Types.FLOAT64, arguments -> {
            List<Column> elements = Shapes.parallelElements(call, arguments, 0);
            double[] left = Numbers.doubles(Shapes.element(call, 0), elements.get(0));
            double[] right = Numbers.doubles(Shapes.element(call, last), elements.get(last));
            ArrayColumn arrays = arguments.arrays(0);
            return new DoubleColumn(IntStream.range(0, arrays.size())
                    .mapToDouble(row -> arrays.length(row) == 0
                            ? 0
                            : function.applyAsDouble(
                                    Arrays.copyOfRange(left, arrays.start(row), arrays.end(row)),
                                    Arrays.copyOfRange(right, arrays.start(row), arrays.end(row))))
                    .toArray());
        });
    }
}
