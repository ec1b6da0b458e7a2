package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that cut, join and reorder arrays. */
public final class Rearrangements {
    private interface Selection {
        void pick(Arguments arguments, ArrayColumn arrays, int row, Picks picks);
    }

    private Rearrangements() {}

    public static void declare(Family family) {
        family.add("arrayConcat", call -> {
            call.require(0, ArrayType.class::isInstance);
            return concat(call);
        });
        family.add("arrayPushBack", call -> push(call, true)).with(Trait.SEES_NULLS);
        family.add("arrayPushFront", call -> push(call, false)).with(Trait.SEES_NULLS);
        family.add(
                "arrayPopBack",
                call -> select(
                        call,
                        1,
                        (arguments, arrays, row, picks) -> picks.addRange(arrays.start(row), arrays.end(row) - 1)));
        family.add(
                "arrayPopFront",
                call -> select(
                        call,
                        1,
                        (arguments, arrays, row, picks) -> picks.addRange(arrays.start(row) + 1, arrays.end(row))));
        family.add(
                "arrayReverse",
                call -> select(call, 1, (arguments, arrays, row, picks) -> {
                    for (int position = arrays.end(row) - 1; position >= arrays.start(row); position--) {
                        picks.add(position);
                    }
                }));
        family.add(
                "emptyArrayToSingle",
                call -> select(call, 1, (arguments, arrays, row, picks) -> {
                    if (arrays.length(row) == 0) {
                        picks.add(Picks.DEFAULT);
                    }
                    picks.addRange(arrays.start(row), arrays.end(row));
                }));
        family.add("arraySlice", Rearrangements::slice).with(Trait.SEES_NULLS);
        family.add("arrayResize", Rearrangements::resize).with(Trait.SEES_NULLS);
        family.add("arrayFlatten", Rearrangements::flatten).alias("flatten");
        family.add(
                "arrayDistinct",
                call -> withoutNullable(select(call, 1, (arguments, arrays, row, picks) -> {
                    Set<@Nullable Object> seen = new HashSet<>();
                    for (int position = arrays.start(row); position < arrays.end(row); position++) {
                        if (!arrays.elements().isNull(position)
                                && seen.add(arrays.elements().value(position))) {
                            picks.add(position);
                        }
                    }
                })));
        family.add(
                "arrayCompact",
                call -> select(call, 1, (arguments, arrays, row, picks) -> {
                    for (int position = arrays.start(row); position < arrays.end(row); position++) {
                        if (position == arrays.start(row)
                                || !arrays.elements().same(position, arrays.elements(), position - 1)) {
                            picks.add(position);
                        }
                    }
                }));
        family.add("arrayEnumerate", call -> {
            call.requireCount(1);
            return number(call, (seen, value) -> seen.merge(true, 1, Integer::sum));
        });
        family.add("arrayEnumerateUniq", call -> number(call, (seen, value) -> seen.merge(value, 1, Integer::sum)));
        family.add(
                "arrayEnumerateDense",
                call -> number(call, (seen, value) -> seen.computeIfAbsent(value, added -> seen.size() + 1)));
        family.add("arrayUniq", Rearrangements::uniq);
    }

    /** Arrays, or maps, one after another. */
    static Bound concat(Call call) {
        call.requireCount(1, Integer.MAX_VALUE);
        DataType type = Shapes.common(call, call.types());
        List<UnaryOperator<Column>> casts =
                call.types().stream().map(from -> call.cast(from, type)).toList();
        return new Bound(type, arguments -> {
            List<ArrayColumn> parts = IntStream.range(0, arguments.count())
                    .mapToObj(index -> (ArrayColumn)
                            casts.get(index).apply(arguments.column(index)).flat())
                    .toList();
            Column elements = Columns.concat(
                    Types.elementOf(type),
                    parts.stream().map(ArrayColumn::elements).toList());
            return Picks.collect(Types.elementOf(type), elements, arguments.rows(), (row, picks) -> {
                int base = 0;
                for (ArrayColumn part : parts) {
                    picks.addRange(base + part.start(row), base + part.end(row));
                    base += part.elements().size();
                }
            });
        });
    }

    private static Bound select(Call call, int mostArguments, Selection selection) {
        call.requireCount(1, mostArguments);
        DataType element = Shapes.element(call, 0);
        if (!call.types().stream().skip(1).allMatch(DataType::isNativeInteger)) {
            throw call.unsupported();
        }
        return new Bound(
                call.type(0),
                arguments -> Picks.collect(
                        element,
                        arguments.arrays(0).elements(),
                        arguments.rows(),
                        (row, picks) -> selection.pick(arguments, arguments.arrays(0), row, picks)));
    }

    private static Bound withoutNullable(Bound arrays) {
        return new Bound(new ArrayType(Types.elementOf(arrays.type()).unwrapped()), arguments -> {
            ArrayColumn result = (ArrayColumn) arrays.kernel().apply(arguments);
            return new ArrayColumn(result.elements().withoutNulls(), result.offsets());
        });
    }

    private static Bound push(Call call, boolean back) {
        call.requireCount(2);
        call.require(0, ArrayType.class::isInstance);
        Bound single = Constructors.array(call, new int[] {1});
        Bound joined = back
                ? call.bind("arrayConcat", call.type(0), single.type())
                : call.bind("arrayConcat", single.type(), call.type(0));
        return new Bound(joined.type(), arguments -> {
            Column added = single.kernel().apply(arguments);
            return back ? joined.apply(arguments.column(0), added) : joined.apply(added, arguments.column(0));
        });
    }

    private static Bound slice(Call call) {
        call.requireCount(2, 3);
        return select(call, 3, (arguments, arrays, row, picks) -> {
            Span span = Span.of(
                    arrays.length(row),
                    Shapes.integer(call, arguments, 1, row),
                    call.count() == 3 ? Shapes.integer(call, arguments, 2, row) : Long.MAX_VALUE);
            picks.addRange(arrays.start(row) + span.from(), arrays.start(row) + span.to());
        });
    }

    /** A negative size cuts or pads at the front. */
    private static Bound resize(Call call) {
        if (call.count() != 2) {
            throw call.unsupported();
        }
        return select(call, 2, (arguments, arrays, row, picks) -> {
            long size = Shapes.integer(call, arguments, 1, row);
            int length = Rows.checkedLength(Math.abs(size));
            int first = size < 0 ? arrays.end(row) - length : arrays.start(row);
            for (int position = first; position < first + length; position++) {
                picks.add(position >= arrays.start(row) && position < arrays.end(row) ? position : Picks.DEFAULT);
            }
        });
    }

    private static Bound flatten(Call call) {
        call.requireCount(1);
        DataType element = Shapes.element(call, 0);
        while (element instanceof ArrayType nested) {
            element = nested.element();
        }
        int depth = depth(call.type(0));
        return new Bound(new ArrayType(element), arguments -> {
            ArrayColumn arrays = arguments.arrays(0);
            for (int level = 1; level < depth; level++) {
                ArrayColumn inner = (ArrayColumn) arrays.elements();
                arrays = new ArrayColumn(inner.elements(), Rows.take(inner.offsets(), arrays.offsets()));
            }
            return arrays;
        });
    }

    private static int depth(DataType type) {
        return type instanceof ArrayType array ? 1 + depth(array.element()) : 0;
    }

    /** Gives each element a number, from the values met so far in its row. */
    private static Bound number(Call call, BiFunction<Map<Object, Integer>, Object, Integer> next) {
        Bound zip = call.bind("arrayZip", call.types().toArray(new DataType[0]));
        return new Bound(new ArrayType(Types.UINT32), arguments -> {
            ArrayColumn arrays = (ArrayColumn) zip.kernel().apply(arguments).flat();
            long[] numbers = new long[arrays.elements().size()];
            for (int row = 0; row < arrays.size(); row++) {
                Map<Object, Integer> seen = new HashMap<>();
                for (int position = arrays.start(row); position < arrays.end(row); position++) {
                    numbers[position] = next.apply(
                            seen, Objects.requireNonNull(arrays.elements().value(position)));
                }
            }
            return new ArrayColumn(new LongColumn(numbers), arrays.offsets());
        });
    }

    private static Bound uniq(Call call) {
        Bound dense = call.bind("arrayEnumerateDense", call.types().toArray(new DataType[0]));
        return new Bound(Types.UINT32, arguments -> {
            ArrayColumn numbers = (ArrayColumn) dense.kernel().apply(arguments).flat();
            long[] values = ((LongColumn) numbers.elements()).values();
            return Shapes.longsPerRow(
                    numbers.size(),
                    row -> Arrays.stream(values, numbers.start(row), numbers.end(row))
                            .max()
                            .orElse(0));
        });
    }
}
