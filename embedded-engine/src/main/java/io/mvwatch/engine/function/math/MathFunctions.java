package io.mvwatch.engine.function.math;

import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.operator.Arithmetic;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/** The mathematical functions. */
public final class MathFunctions {
    private static final int LARGEST_FACTORIAL = 20;
    private static final int LARGEST_POWER_OF_TEN = 19;

    private MathFunctions() {}

    public static void declare(Family family) {
        unary(family, "sqrt", Math::sqrt);
        unary(family, "cbrt", Math::cbrt);
        unary(family, "exp", Math::exp);
        unary(family, "exp2", value -> Math.pow(2, value));
        unary(family, "exp10", value -> Math.pow(10, value));
        unary(family, "log", Math::log).alias("ln");
        unary(family, "log2", MathFunctions::log2);
        unary(family, "log10", Math::log10);
        unary(family, "log1p", Math::log1p);
        unary(family, "sin", Math::sin);
        unary(family, "cos", Math::cos);
        unary(family, "tan", Math::tan);
        unary(family, "asin", Math::asin);
        unary(family, "acos", Math::acos);
        unary(family, "atan", Math::atan);
        unary(family, "sinh", Math::sinh);
        unary(family, "cosh", Math::cosh);
        unary(family, "tanh", value -> 2 / (1 + Math.exp(-2 * value)) - 1);
        unary(family, "degrees", value -> value * (180 / Math.PI));
        unary(family, "radians", value -> value * (Math.PI / 180));
        binary(family, "pow", MathFunctions::power).alias("power");
        binary(family, "atan2", Math::atan2);
        binary(family, "hypot", Math::hypot);
        binary(family, "max2", (first, second) -> first > second ? first : second);
        binary(family, "min2", (first, second) -> first < second ? first : second);
        family.add("pi", call -> constant(call, Math.PI)).with(Trait.CASE_INSENSITIVE);
        family.add("e", call -> constant(call, Math.E));
        family.add("sign", call -> classify(call, Types.INT8, value -> value < 0 ? -1 : value == 0 ? 0 : 1))
                .with(Trait.CASE_INSENSITIVE);
        family.add("isNaN", call -> test(call, Double::isNaN));
        family.add("isFinite", call -> test(call, Double::isFinite));
        family.add("isInfinite", call -> test(call, Double::isInfinite));
        family.add("ifNotFinite", MathFunctions::ifNotFinite).with(Trait.SEES_NULLS);
        family.add("intExp2", call -> integerPower(call, 2, Long.SIZE - 1));
        family.add("intExp10", call -> integerPower(call, 10, LARGEST_POWER_OF_TEN));
        family.add("factorial", MathFunctions::factorial).with(Trait.CASE_INSENSITIVE);
        family.add("gcd", call -> divisors(call, BigInteger::gcd));
        family.add(
                "lcm",
                call -> divisors(
                        call, (first, second) -> first.multiply(second).abs().divide(first.gcd(second))));
    }

    /** Refuses a call unless it has this many arguments, all integers of at most 64 bits. */
    static void requireNativeIntegers(Call call, int count) {
        call.requireCount(count);
        if (!call.types().stream().allMatch(DataType::isNativeInteger)) {
            throw call.unsupported();
        }
    }

    static Bound classify(Call call, DataType result, DoubleToLongFunction function) {
        call.requireCount(1);
        call.require(0, DataType::isNumber);
        return new Bound(
                result,
                arguments -> new LongColumn(Arrays.stream(Numbers.doubles(call.type(0), arguments.column(0)))
                        .mapToLong(function)
                        .toArray()));
    }

    private static Declaration unary(Family family, String name, DoubleUnaryOperator function) {
        return family.add(name, call -> Kernels.numberToDouble(call, function)).with(Trait.CASE_INSENSITIVE);
    }

    private static Declaration binary(Family family, String name, DoubleBinaryOperator function) {
        return family.add(name, call -> Kernels.numbersToDouble(call, function)).with(Trait.CASE_INSENSITIVE);
    }

    /** C, unlike Java, has one to any power be one. */
    private static double power(double base, double exponent) {
        if (Double.isFinite(exponent) && Math.abs(exponent) > Integer.MAX_VALUE) {
            throw new UnsupportedException("pow with an exponent past Int32");
        }
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    /** Splits off the exponent, so that a power of two gives a whole number. */
    private static double log2(double value) {
        int exponent = value > 0 && Double.isFinite(value) ? Math.getExponent(value * Math.sqrt(0.5)) + 1 : 0;
        return exponent + Math.log(Math.scalb(value, -exponent)) / Math.log(2);
    }

    private static Bound constant(Call call, double value) {
        call.requireCount(0);
        return Bound.constant(Types.FLOAT64, DoubleColumn.of(value));
    }

    private static Bound test(Call call, DoublePredicate test) {
        return classify(call, Types.UINT8, value -> test.test(value) ? 1 : 0);
    }

    private static Bound ifNotFinite(Call call) {
        call.requireCount(2);
        Bound finite = call.bind("isFinite", call.type(0));
        Bound choice = call.bind("if", finite.type(), call.type(0), call.type(1));
        return new Bound(
                choice.type(),
                arguments -> choice.apply(finite.apply(arguments.column(0)), arguments.column(0), arguments.column(1)));
    }

    private static Bound integerPower(Call call, int base, int largest) {
        requireNativeIntegers(call, 1);
        boolean unsigned = call.type(0) == Types.UINT64;
        return Kernels.longToLong(Types.UINT64, exponent -> {
            if (exponent != (int) exponent || (unsigned && exponent < 0)) {
                throw new UnsupportedException(call.name() + " of an exponent past Int32");
            }
            return exponent > largest
                    ? -1
                    : exponent < 0
                            ? 0
                            : BigInteger.valueOf(base).pow((int) exponent).longValue();
        });
    }

    private static Bound factorial(Call call) {
        requireNativeIntegers(call, 1);
        return Kernels.longToLong(Types.UINT64, value -> {
            if (value > LARGEST_FACTORIAL || (value < 0 && call.type(0) == Types.UINT64)) {
                throw call.refuse("takes at most " + LARGEST_FACTORIAL);
            }
            return LongStream.rangeClosed(2, value).reduce(1, (product, factor) -> product * factor);
        });
    }

    private static Bound divisors(Call call, BinaryOperator<BigInteger> function) {
        requireNativeIntegers(call, 2);
        IntegerType result =
                (IntegerType) call.bind("multiply", call.type(0), call.type(1)).type();
        return Arithmetic.wide(call.type(0), call.type(1), result, (first, second) -> {
            if (first.signum() == 0 || second.signum() == 0) {
                throw call.refuse("does not take zero");
            }
            BigInteger value = function.apply(first, second);
            if (value.abs().max(first.abs()).max(second.abs()).bitLength() >= result.bits()
                    || first.min(second)
                            .equals(IntegerType.of(Math.max(Integer.SIZE, result.bits() / 2), true)
                                    .minimum())) {
                throw new UnsupportedException(call.name() + " at the limit of its type");
            }
            return value;
        });
    }
}
