package io.mvwatch.engine.function.state;

import io.mvwatch.engine.aggregate.collect.Bitmap;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The functions of the states of groupBitmap. */
public final class BitmapFunctions {
    private BitmapFunctions() {}

    public static void declare(Family family) {
        family.add("bitmapBuild", BitmapFunctions::build);
        family.add(
                "bitmapToArray",
                call -> ofOne(
                        call,
                        new ArrayType(member(call, 0)),
                        bitmap -> bitmap.members().boxed().toList()));
        family.add("bitmapCardinality", call -> ofOne(call, Types.UINT64, Bitmap::size));
        family.add("bitmapContains", BitmapFunctions::contains);
        family.add(
                "bitmapHasAny",
                call -> ofTwo(
                        call, Types.UINT8, (left, right) -> right.members().anyMatch(left::contains) ? 1L : 0L));
        family.add(
                "bitmapHasAll",
                call -> ofTwo(
                        call, Types.UINT8, (left, right) -> right.members().allMatch(left::contains) ? 1L : 0L));
        combination(family, "bitmapOr", Bitmap::or);
        combination(family, "bitmapAnd", Bitmap::andInOrderOfList);
        combination(family, "bitmapXor", Bitmap::xor);
        combination(family, "bitmapAndnot", Bitmap::andNot);
    }

    private static void combination(Family family, String name, BiConsumer<Bitmap, Bitmap> operation) {
        BiFunction<Bitmap, Bitmap, Bitmap> combined = (left, right) -> {
            operation.accept(left, right);
            return left;
        };
        family.add(name, call -> ofTwo(call, call.type(0), combined.andThen(Bitmap::state)));
        family.add(name + "Cardinality", call -> ofTwo(call, Types.UINT64, combined.andThen(Bitmap::size)));
    }

    private static Bound build(Call call) {
        call.requireCount(1);
        if (!(call.type(0, ArrayType.class).element() instanceof IntegerType type) || !type.isNativeInteger()) {
            throw call.unsupported();
        }
        return Kernels.perRow(
                new AggregateFunctionType("groupBitmap", List.of(), List.of(type)), (arguments, row, output) -> {
                    ArrayColumn arrays = arguments.arrays(0);
                    Bitmap bitmap = new Bitmap(type);
                    IntStream.range(arrays.start(row), arrays.end(row))
                            .forEach(position -> bitmap.add(arrays.elements().getLong(position)));
                    output.appendValue(bitmap.state());
                });
    }

    private static Bound contains(Call call) {
        call.requireCount(2);
        IntegerType type = member(call, 0);
        if (type.signed()
                || !(call.type(1) instanceof IntegerType sought)
                || sought.signed()
                || sought.bits() > type.bits()) {
            throw call.unsupported();
        }
        return Kernels.perRow(
                Types.UINT8,
                (arguments, row, output) -> output.appendLong(
                        Bitmap.of(type, arguments.column(0), row)
                                        .contains(arguments.longs(1)[row])
                                ? 1
                                : 0));
    }

    private static Bound ofOne(Call call, DataType result, Function<Bitmap, Object> function) {
        call.requireCount(1);
        IntegerType type = member(call, 0);
        return Kernels.perRow(
                result,
                (arguments, row, output) ->
                        output.appendValue(function.apply(Bitmap.of(type, arguments.column(0), row))));
    }

    private static Bound ofTwo(Call call, DataType result, BiFunction<Bitmap, Bitmap, ?> function) {
        call.requireCount(2);
        IntegerType type = member(call, 0);
        if (member(call, 1) != type) {
            throw call.illegalType(1);
        }
        return Kernels.perRow(
                result,
                (arguments, row, output) -> output.appendValue(function.apply(
                        Bitmap.of(type, arguments.column(0), row), Bitmap.of(type, arguments.column(1), row))));
    }

    private static IntegerType member(Call call, int index) {
        return Optional.ofNullable(Bitmap.memberType(call.type(index))).orElseThrow(call::unsupported);
    }
}
