package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringParts;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.CommonType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that make arrays and tuples, and take a tuple apart. */
public final class Constructors {
    private Constructors() {}

    public static void declare(Family family) {
        family.add("array", call -> array(call, Rows.range(0, call.count())))
                .with(Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY);
        family.add(
                        "tuple",
                        call -> new Bound(
                                new TupleType(call.types()),
                                arguments -> new TupleColumn(
                                        IntStream.range(0, arguments.count())
                                                .mapToObj(arguments::column)
                                                .toList(),
                                        arguments.rows())))
                .with(Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY);
        family.add("tupleElement", Constructors::tupleElement).with(Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY);
        family.add("tupleConcat", Constructors::tupleConcat);
        family.add("range", Constructors::range);
        family.add("arrayWithConstant", Constructors::withConstant).with(Trait.SEES_NULLS);
        family.add("arrayZip", Constructors::zip);
        Stream.of(
                        Types.UINT8,
                        Types.UINT16,
                        Types.UINT32,
                        Types.UINT64,
                        Types.INT8,
                        Types.INT16,
                        Types.INT32,
                        Types.INT64,
                        Types.FLOAT32,
                        Types.FLOAT64,
                        Types.DATE,
                        Types.DATETIME,
                        Types.STRING)
                .forEach(type -> family.add("emptyArray" + type, call -> {
                    call.requireCount(0);
                    return Bound.constant(new ArrayType(type), Columns.defaults(new ArrayType(type), 1));
                }));
    }

    /** An array of the arguments at these indexes. */
    static Bound array(Call call, int[] indexes) {
        DataType element = CommonType.of(call, indexes);
        List<UnaryOperator<Column>> casts = IntStream.of(indexes)
                .mapToObj(index -> CommonType.cast(call, call.type(index), element))
                .toList();
        if (element == Types.STRING
                && IntStream.of(indexes).allMatch(index -> call.type(index).plain() == Types.STRING)) {
            return new Bound(new ArrayType(element), arguments -> {
                StringColumn strings = new StringParts(
                                IntStream.of(indexes)
                                        .mapToObj(arguments::encoded)
                                        .toList(),
                                arguments.rows())
                        .interleaved();
                int[] offsets = new int[arguments.rows() + 1];
                for (int row = 0; row < offsets.length; row++) {
                    offsets[row] = row * indexes.length;
                }
                return new ArrayColumn(strings, offsets);
            });
        }
        return new Bound(new ArrayType(element), arguments -> {
            Column all = Columns.concat(
                    element,
                    IntStream.range(0, indexes.length)
                            .mapToObj(index -> casts.get(index).apply(arguments.column(indexes[index])))
                            .toList());
            return Picks.collect(element, all, arguments.rows(), (row, picks) -> {
                for (int index = 0; index < indexes.length; index++) {
                    picks.add(index * arguments.rows() + row);
                }
            });
        });
    }

    private static Bound tupleElement(Call call) {
        call.requireCount(2, 3);
        return elementOf(call, call.type(0));
    }

    /** Of an array of tuples, the result is the array of their elements. */
    private static Bound elementOf(Call call, DataType type) {
        if (type.unwrapped() instanceof ArrayType array && call.count() == 2) {
            Bound inner = elementOf(call, array.element());
            return new Bound(
                    new ArrayType(inner.type()),
                    arguments -> new ArrayColumn(
                            inner.apply(arguments.arrays(0).elements()),
                            arguments.arrays(0).offsets()));
        }
        if (type.isNullable() || !(type.unwrapped() instanceof TupleType tuple)) {
            throw call.unsupported();
        }
        long index = call.type(1).isString() ? tuple.names().indexOf(call.constantString(1)) : call.constantLong(1) - 1;
        if (index >= 0 && index < tuple.elements().size()) {
            return new Bound(
                    tuple.elements().get((int) index),
                    arguments -> arguments.tuples(0).element((int) index));
        } else if (index < -1) {
            throw call.unsupported();
        } else if (call.count() == 2) {
            throw call.refuse("finds no such element in " + tuple);
        }
        return new Bound(call.type(2), arguments -> arguments.column(2));
    }

    private static Bound tupleConcat(Call call) {
        call.requireCount(1, Integer.MAX_VALUE);
        List<DataType> types = IntStream.range(0, call.count())
                .mapToObj(index -> call.type(index, TupleType.class))
                .flatMap(tuple -> tuple.elements().stream())
                .toList();
        return new Bound(
                new TupleType(types),
                arguments -> new TupleColumn(
                        IntStream.range(0, arguments.count())
                                .mapToObj(arguments::tuples)
                                .flatMap(tuples -> tuples.elements().stream())
                                .toList(),
                        arguments.rows()));
    }

    private static Bound range(Call call) {
        call.requireCount(1, 3);
        Shapes.requireNoNullable(call);
        DataType element = CommonType.of(call, Rows.range(0, call.count()));
        if (!element.isNativeInteger()) {
            throw call.unsupported();
        }
        return new Bound(new ArrayType(element), arguments -> {
            long[] starts = call.count() == 1 ? new long[arguments.rows()] : arguments.longs(0);
            long[] steps = new long[starts.length];
            int[] offsets = new int[starts.length + 1];
            for (int row = 0; row < starts.length; row++) {
                if (call.count() == 1 && element != Types.UINT64 && arguments.longs(0)[row] < 0) {
                    throw call.refuse("needs an end that is not negative");
                }
                steps[row] = call.count() == 3 ? arguments.longs(2)[row] : 1;
                offsets[row + 1] = Rows.checkedLength(offsets[row]
                        + rangeLength(
                                call,
                                starts[row],
                                arguments.longs(Math.min(1, call.count() - 1))[row],
                                steps[row],
                                element));
            }
            long[] values = new long[offsets[starts.length]];
            for (int row = 0; row < starts.length; row++) {
                for (int position = offsets[row]; position < offsets[row + 1]; position++) {
                    values[position] = starts[row] + (position - offsets[row]) * steps[row];
                }
            }
            return new ArrayColumn(new LongColumn(values), offsets);
        });
    }

    private static long rangeLength(Call call, long start, long end, long step, DataType element) {
        if (step == 0 || (element == Types.UINT64 && (start | end | step) < 0)) {
            throw new UnsupportedException(call.name() + " with a step of zero or bounds past Int64");
        }
        BigDecimal length = BigDecimal.valueOf(end)
                .subtract(BigDecimal.valueOf(start))
                .divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING);
        return (long) Math.max(0, Math.min(length.doubleValue(), Integer.MAX_VALUE));
    }

    private static Bound withConstant(Call call) {
        call.requireCount(2);
        call.require(0, DataType::isNativeInteger);
        return new Bound(
                new ArrayType(call.type(1)),
                arguments -> Picks.collect(call.type(1), arguments.column(1), arguments.rows(), (row, picks) -> {
                    long count = Shapes.integer(call, arguments, 0, row);
                    if (count < 0) {
                        throw call.refuse("needs a length that is not negative");
                    }
                    for (int index = Rows.checkedLength(count); index > 0; index--) {
                        picks.add(row);
                    }
                }));
    }

    private static Bound zip(Call call) {
        call.requireCount(1, Integer.MAX_VALUE);
        TupleType element = new TupleType(IntStream.range(0, call.count())
                .mapToObj(index -> Shapes.element(call, index))
                .toList());
        return new Bound(new ArrayType(element), arguments -> {
            List<Column> elements = Shapes.parallelElements(call, arguments, 0);
            return new ArrayColumn(
                    new TupleColumn(elements, elements.get(0).size()),
                    arguments.arrays(0).offsets());
        });
    }
}
