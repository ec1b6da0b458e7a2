package io.mvwatch.engine.function.math;

import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.function.operator.Arithmetic;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Functions of the bits of integers. */
public final class BitFunctions {
    private BitFunctions() {}

    public static void declare(Family family) {
        family.add("bitPositionsToArray", call -> {
            MathFunctions.requireNativeIntegers(call, 1);
            int bits = call.type(0, IntegerType.class).bits();
            return Kernels.perRow(
                    new ArrayType(Types.UINT64),
                    (arguments, row, output) -> output.appendValue(IntStream.range(0, bits)
                            .filter(bit -> (arguments.longs(0)[row] >>> bit & 1) == 1)
                            .boxed()
                            .toList()));
        });
        family.add("bitAnd", call -> bitwise(call, (left, right) -> left & right, BigInteger::and));
        family.add("bitOr", call -> bitwise(call, (left, right) -> left | right, BigInteger::or));
        family.add("bitXor", call -> bitwise(call, (left, right) -> left ^ right, BigInteger::xor));
        family.add("bitNot", call -> unary(call, false, (type, value) -> type.wrap(value.not())));
        family.add(
                "bitCount",
                call -> unary(
                        call,
                        true,
                        (type, value) -> BigInteger.valueOf(
                                IntegerType.of(type.bits(), false).wrap(value).bitCount())));
        family.add("byteSwap", BitFunctions::byteSwap).with(Trait.CASE_INSENSITIVE);
        family.add("bitShiftLeft", call -> shift(call, true));
        family.add("bitShiftRight", call -> shift(call, false));
        family.add("bitRotateLeft", call -> rotate(call, 1));
        family.add("bitRotateRight", call -> rotate(call, -1));
        family.add("bitTest", call -> test(call, 2, true));
        family.add("bitTestAll", call -> test(call, call.count(), true));
        family.add("bitTestAny", call -> test(call, call.count(), false));
        family.add("bitHammingDistance", call -> {
            MathFunctions.requireNativeIntegers(call, 2);
            return Kernels.longsToLong(Types.UINT8, (left, right) -> Long.bitCount(left ^ right));
        });
    }

    private static IntegerType resultType(Call call) {
        call.requireCount(2);
        if (call.type(0) instanceof IntegerType left && call.type(1) instanceof IntegerType right) {
            return IntegerType.of(Math.max(left.bits(), right.bits()), left.signed() || right.signed());
        }
        throw call.unsupported();
    }

    private static Bound bitwise(Call call, LongBinaryOperator narrow, BinaryOperator<BigInteger> wide) {
        IntegerType result = resultType(call);
        return result.layout() == Layout.WIDE
                ? Arithmetic.wide(call.type(0), call.type(1), result, wide)
                : Kernels.longsToLong(result, (left, right) -> result.wrap(narrow.applyAsLong(left, right)));
    }

    private static Bound unary(Call call, boolean counts, BiFunction<IntegerType, BigInteger, BigInteger> function) {
        call.requireCount(1);
        if (!(call.type(0) instanceof IntegerType type)) {
            throw call.unsupported();
        }
        IntegerType result = counts
                ? IntegerType.of(type.bits() < 256 ? Byte.SIZE : Short.SIZE, false)
                : IntegerType.of(type.bits(), type.signed());
        return Kernels.perRow(
                result,
                (arguments, row, output) -> output.appendValue(
                        Scaled.stored(result, function.apply(type, Numbers.wide(type, arguments.column(0), row)))));
    }

    private static Bound byteSwap(Call call) {
        MathFunctions.requireNativeIntegers(call, 1);
        IntegerType given = call.type(0, IntegerType.class);
        IntegerType type = IntegerType.of(given.bits(), given.signed());
        return Kernels.longToLong(type, value -> type.wrap(Long.reverseBytes(value) >>> (Long.SIZE - type.bits())));
    }

    private static Bound shift(Call call, boolean left) {
        IntegerType result = resultType(call);
        int bits = call.type(0, IntegerType.class).bits();
        if (!call.type(1).isNativeInteger()) {
            throw call.unsupported();
        } else if (result.layout() == Layout.WIDE) {
            return Arithmetic.wide(
                    call.type(0),
                    call.type(1),
                    result,
                    (value, count) -> shiftsOut(call, count.longValue(), bits)
                            ? BigInteger.ZERO
                            : result.wrap(value).shiftLeft(left ? count.intValue() : -count.intValue()));
        }
        return Kernels.longsToLong(
                result,
                (value, count) -> shiftsOut(call, count, bits)
                        ? 0
                        : result.wrap(
                                left
                                        ? value << count
                                        : result.signed() ? result.wrap(value) >> count : value >>> count));
    }

    private static boolean shiftsOut(Call call, long count, int bits) {
        if (count < 0 && call.type(1) != Types.UINT64) {
            throw call.refuse("does not shift by a negative number");
        }
        return count < 0 || count >= bits;
    }

    private static Bound rotate(Call call, int direction) {
        MathFunctions.requireNativeIntegers(call, 2);
        IntegerType result = resultType(call);
        if (result.signed()) {
            throw call.unsupported();
        }
        return Kernels.longsToLong(result, (value, count) -> {
            if (count < 0 || count > result.bits()) {
                throw new UnsupportedException("rotating by more bits than the type has");
            }
            int distance = Math.floorMod(direction * count, result.bits());
            return result.wrap(value << distance | value >>> (result.bits() - distance));
        });
    }

    private static Bound test(Call call, int count, boolean all) {
        MathFunctions.requireNativeIntegers(call, Math.max(2, count));
        int bits = call.type(0, IntegerType.class).bits();
        return Kernels.perRow(Types.UINT8, (arguments, row, output) -> {
            long mask = 0;
            for (int index = 1; index < arguments.count(); index++) {
                long position = arguments.longs(index)[row];
                if (position < 0 || position >= bits) {
                    throw call.refuse("has no bit " + position + " to test");
                }
                mask |= 1L << position;
            }
            long set = arguments.longs(0)[row] & mask;
            output.appendLong((all ? set == mask : set != 0) ? 1 : 0);
        });
    }
}
