package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.operator.Logic;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** The array functions that take a lambda, or without one work on the elements themselves. */
public final class HigherOrder {
    /** The work of a function on its first array and the lambda's result for each element. */
    interface Body {
        Column apply(ArrayColumn arrays, Column mapped);
    }

    /** A call with its lambda bound. */
    record Mapping(Call call, int firstArray, DataType element, DataType mapped) {
        static Mapping of(Call call) {
            int first = call.isLambda(0) ? 1 : 0;
            DataType element = Shapes.element(call, first);
            if (first == 0) {
                call.requireCount(1);
                return new Mapping(call, 0, element, element);
            }
            List<DataType> parameters = IntStream.range(1, call.count())
                    .mapToObj(index -> Shapes.element(call, index))
                    .toList();
            return new Mapping(
                    call,
                    1,
                    element,
                    call.bindLambda(0, spreads(call) ? ((TupleType) element).elements() : parameters));
        }

        /** One array of tuples may feed a lambda of several parameters. */
        private static boolean spreads(Call call) {
            return call.count() == 2
                    && call.lambdaParameterCount(0) > 1
                    && Shapes.element(call, 1) instanceof TupleType;
        }

        Bound bind(DataType result, Body body) {
            return new Bound(result, arguments -> {
                ArrayColumn arrays = arguments.arrays(firstArray);
                if (firstArray == 0) {
                    return body.apply(arrays, arrays.elements());
                }
                List<Column> parameters = spreads(call)
                        ? ((TupleColumn) arrays.elements()).elements()
                        : Shapes.parallelElements(call, arguments, 1);
                return body.apply(arrays, arguments.applyLambda(0, parameters, arrays.ownerRows()));
            });
        }

        Bound bindCondition(DataType result, BiFunction<ArrayColumn, boolean[], Column> body) {
            if (!Logic.isCondition(mapped)) {
                throw call.refuse("needs a condition, not " + mapped);
            }
            return bind(result, (arrays, conditions) -> body.apply(arrays, Columns.truth(conditions)));
        }
    }

    private HigherOrder() {}

    public static void declare(Family family) {
        add(
                family,
                "arrayMap",
                mapping -> mapping.bind(
                        new ArrayType(mapping.mapped()),
                        (arrays, mapped) -> new ArrayColumn(mapped, arrays.offsets())));
        add(family, "arrayFilter", HigherOrder::filter);
        add(family, "arrayCount", mapping -> count(mapping, Types.UINT32, (matches, length) -> matches));
        add(family, "arrayExists", mapping -> count(mapping, Types.UINT8, (matches, length) -> matches > 0 ? 1 : 0));
        add(family, "arrayAll", mapping -> count(mapping, Types.UINT8, (matches, length) -> matches == length ? 1 : 0));
        for (String end : List.of("First", "Last")) {
            boolean last = end.equals("Last");
            add(family, "array" + end, mapping -> find(mapping, mapping.element(), last));
            add(
                    family,
                    "array" + end + "OrNull",
                    mapping -> find(mapping, mapping.element().nullable(), last));
            add(
                    family,
                    "array" + end + "Index",
                    mapping -> mapping.bindCondition(
                            Types.UINT32,
                            (arrays, truth) -> Shapes.longsPerRow(
                                    arrays.size(),
                                    row -> Math.max(0, position(arrays, truth, row, last) + 1 - arrays.start(row)))));
        }
        add(family, "arraySort", mapping -> sort(mapping, false));
        add(family, "arrayReverseSort", mapping -> sort(mapping, true));
        add(family, "arrayMin", mapping -> Folds.extreme(mapping, -1));
        add(family, "arrayMax", mapping -> Folds.extreme(mapping, 1));
        add(family, "arraySum", Folds::sum);
        add(family, "arrayAvg", Folds::average);
        add(family, "arrayCumSum", Folds::runningSum);
        add(family, "arrayDifference", Folds::difference);
    }

    private static void add(Family family, String name, Function<Mapping, Bound> binder) {
        family.add(name, call -> binder.apply(Mapping.of(call))).with(Trait.HIGHER_ORDER);
    }

    private static Bound filter(Mapping mapping) {
        return mapping.bindCondition(
                new ArrayType(mapping.element()),
                (arrays, truth) -> Picks.collect(mapping.element(), arrays.elements(), arrays.size(), (row, picks) -> {
                    for (int position = arrays.start(row); position < arrays.end(row); position++) {
                        if (truth[position]) {
                            picks.add(position);
                        }
                    }
                }));
    }

    private static Bound count(Mapping mapping, DataType result, LongBinaryOperator fromMatchesAndLength) {
        return mapping.bindCondition(
                result,
                (arrays, truth) -> Shapes.longsPerRow(arrays.size(), row -> {
                    int matches = 0;
                    for (int position = arrays.start(row); position < arrays.end(row); position++) {
                        matches += truth[position] ? 1 : 0;
                    }
                    return fromMatchesAndLength.applyAsLong(matches, arrays.length(row));
                }));
    }

    private static Bound find(Mapping mapping, DataType result, boolean last) {
        return mapping.bindCondition(
                result,
                (arrays, truth) ->
                        Picks.one(result, arrays, arrays.elements(), row -> position(arrays, truth, row, last)));
    }

    private static int position(ArrayColumn arrays, boolean[] truth, int row, boolean last) {
        for (int index = 0; index < arrays.length(row); index++) {
            int position = last ? arrays.end(row) - 1 - index : arrays.start(row) + index;
            if (truth[position]) {
                return position;
            }
        }
        return Picks.DEFAULT;
    }

    /** NaN and NULL come last in both directions. */
    private static Bound sort(Mapping mapping, boolean descending) {
        return mapping.bind(new ArrayType(mapping.element()), (arrays, keys) -> {
            RowOrder order = descending
                    ? RowOrder.of(mapping.mapped(), keys, keys, -1).reversed()
                    : RowOrder.of(mapping.mapped(), keys);
            return Picks.collect(mapping.element(), arrays.elements(), arrays.size(), (row, picks) -> {
                for (int position : order.sort(arrays.start(row), arrays.end(row))) {
                    picks.add(position);
                }
            });
        });
    }
}
