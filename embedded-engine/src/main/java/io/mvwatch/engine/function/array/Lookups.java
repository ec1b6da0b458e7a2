package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finding elements of arrays and maps, by position or by value. */
public final class Lookups {
    /** Whether the element at a position equals the needle at another. */
    interface Match {
        boolean test(int position, int needle);
    }

    private Lookups() {}

    public static void declare(Family family) {
        family.add("arrayElement", call -> element(call, false)).with(Trait.DROPS_LOW_CARDINALITY);
        family.add("arrayElementOrNull", call -> element(call, true)).with(Trait.DROPS_LOW_CARDINALITY);
        Trait[] raw = {Trait.SEES_NULLS, Trait.DROPS_LOW_CARDINALITY};
        family.add("has", call -> contains(call, 0)).with(raw);
        family.add(
                        "indexOf",
                        call -> search(
                                call,
                                0,
                                Types.UINT64,
                                (arrays, row, match) -> Math.max(0, first(arrays, row, match) + 1 - arrays.start(row))))
                .with(raw);
        family.add(
                        "countEqual",
                        call -> search(
                                call,
                                0,
                                Types.UINT64,
                                (arrays, row, match) -> IntStream.range(arrays.start(row), arrays.end(row))
                                        .filter(position -> match.test(position, row))
                                        .count()))
                .with(raw);
        family.add("hasAll", call -> subset(call, true));
        family.add("hasAny", call -> subset(call, false));
        family.add("mapContainsKey", call -> containsInMap(call, 0))
                .alias("mapContains")
                .with(raw);
        family.add("mapContainsValue", call -> containsInMap(call, 1)).with(raw);
    }

    private interface Search {
        long result(ArrayColumn arrays, int row, Match match);
    }

    /** Compares in the supertype, where NULL equals NULL and NaN equals nothing. */
    private static BiFunction<Column, Column, Match> matcher(Call call, DataType element, DataType needle) {
        if (element.unwrapped() instanceof FixedStringType != needle.unwrapped() instanceof FixedStringType
                || element.unwrapped().isDate() != needle.unwrapped().isDate()
                || (element.unwrapped().isString() && needle.unwrapped() instanceof EnumType)) {
            throw call.unsupported();
        }
        DataType common = Supertypes.find(List.of(element, needle))
                .or(() -> element.isNativeInteger() && needle.isNativeInteger()
                        ? Optional.of(IntegerType.INT128)
                        : Optional.empty())
                .orElseThrow(call::unsupported);
        UnaryOperator<Column> castElements = call.cast(element, common);
        UnaryOperator<Column> castNeedles = call.cast(needle, common);
        return (givenElements, givenNeedles) -> {
            Column elements = castElements.apply(givenElements).flat();
            int step = givenNeedles instanceof ConstantColumn ? 0 : 1;
            Column needles = castNeedles
                    .apply(givenNeedles instanceof ConstantColumn constant ? constant.single() : givenNeedles)
                    .flat();
            if (element.isNullable() != needle.isNullable()) {
                requireNoNullAgainstDefault(
                        call,
                        common,
                        element.isNullable() ? elements : needles,
                        element.isNullable() ? needles : elements);
            }
            if (!common.unwrapped().isFloat()) {
                return (position, row) -> elements.same(position, needles, row * step);
            }
            return (position, row) -> (elements.isNull(position) || needles.isNull(row * step))
                    ? elements.isNull(position) && needles.isNull(row * step)
                    : elements.getDouble(position) == needles.getDouble(row * step);
        };
    }

    /** In these functions ClickHouse compares the value that lies under a NULL, when the other side cannot be NULL. */
    private static void requireNoNullAgainstDefault(Call call, DataType type, Column nullable, Column other) {
        boolean affected = call.name().equals("hasAll")
                || call.name().equals("hasAny")
                || (type.unwrapped().isString() && call.type(1).isNullable());
        if (affected && IntStream.range(0, nullable.size()).anyMatch(nullable::isNull)) {
            Column absent = Columns.defaults(type.unwrapped(), 1);
            if (IntStream.range(0, other.size()).anyMatch(row -> absent.same(0, other.withoutNulls(), row))) {
                throw new UnsupportedException(call.name() + " of a NULL against a zero or an empty string");
            }
        }
    }

    private static int first(ArrayColumn arrays, int row, Match match) {
        for (int position = arrays.start(row); position < arrays.end(row); position++) {
            if (match.test(position, row)) {
                return position;
            }
        }
        return Picks.DEFAULT;
    }

    private static Bound containsInMap(Call call, int side) {
        call.require(0, MapType.class::isInstance);
        return contains(call, side);
    }

    private static Bound contains(Call call, int side) {
        return search(call, side, Types.UINT8, (arrays, row, match) -> first(arrays, row, match) < 0 ? 0 : 1);
    }

    /** Of a map, {@code side} 0 searches the keys and 1 the values. */
    private static Bound search(Call call, int side, DataType result, Search search) {
        call.requireCount(2);
        DataType type = call.type(0);
        DataType element =
                type instanceof MapType map ? (side == 0 ? map.key() : map.value()) : Shapes.element(call, 0);
        BiFunction<Column, Column, Match> matcher = matcher(call, element, call.type(1));
        return new Bound(result, arguments -> {
            ArrayColumn arrays = arguments.arrays(0);
            Match match = matcher.apply(
                    type instanceof MapType ? ((TupleColumn) arrays.elements()).element(side) : arrays.elements(),
                    arguments.encoded(1));
            return Shapes.longsPerRow(arrays.size(), row -> search.result(arrays, row, match));
        });
    }

    private static Bound subset(Call call, boolean all) {
        call.requireCount(2);
        BiFunction<Column, Column, Match> matcher = matcher(call, Shapes.element(call, 0), Shapes.element(call, 1));
        return new Bound(Types.UINT8, arguments -> {
            ArrayColumn set = arguments.arrays(0);
            ArrayColumn wanted = arguments.arrays(1);
            Match match = matcher.apply(set.elements(), wanted.elements());
            return Shapes.longsPerRow(set.size(), row -> {
                long found = IntStream.range(wanted.start(row), wanted.end(row))
                        .filter(needle -> first(set, row, (position, ignored) -> match.test(position, needle)) >= 0)
                        .count();
                return (all ? found == wanted.length(row) : found > 0) ? 1 : 0;
            });
        });
    }

    private static Bound element(Call call, boolean orNull) {
        call.requireCount(2);
        DataType value = call.type(0) instanceof MapType map ? map.value() : Shapes.element(call, 0);
        DataType result = orNull ? value.nullable() : value;
        if (call.type(0) instanceof MapType map) {
            // ClickHouse cuts an integer down to the type of the keys.
            boolean cuts = map.key().isNativeInteger() && call.type(1).isNativeInteger();
            UnaryOperator<Column> toKey = cuts ? call.cast(call.type(1), map.key()) : UnaryOperator.identity();
            BiFunction<Column, Column, Match> matcher = matcher(call, map.key(), cuts ? map.key() : call.type(1));
            return new Bound(result, arguments -> {
                ArrayColumn maps = arguments.arrays(0);
                TupleColumn entries = (TupleColumn) maps.elements();
                Match match = matcher.apply(entries.element(0), toKey.apply(arguments.encoded(1)));
                return Picks.one(result, maps, entries.element(1), row -> first(maps, row, match));
            });
        }
        call.require(1, DataType::isNativeInteger);
        return new Bound(result, arguments -> {
            boolean shared = arguments.encoded(0) instanceof ConstantColumn;
            ArrayColumn arrays = (ArrayColumn)
                    (arguments.encoded(0) instanceof ConstantColumn constant ? constant.single() : arguments.column(0));
            int[] positions = new int[arguments.rows()];
            boolean sameIndex = arguments.encoded(1) instanceof ConstantColumn;
            long index = 0;
            for (int row = 0; row < positions.length; row++) {
                index = sameIndex && row > 0 ? index : Shapes.integer(call, arguments, 1, row);
                positions[row] = position(arrays, shared ? 0 : row, index);
            }
            return Columns.takeOrDefault(result, arrays.elements(), positions);
        });
    }

    private static int position(ArrayColumn arrays, int row, long index) {
        if (index == 0 || index > arrays.length(row) || index < -arrays.length(row)) {
            return Picks.DEFAULT;
        }
        return (int) (index > 0 ? arrays.start(row) + index - 1 : arrays.end(row) + index);
    }
}
