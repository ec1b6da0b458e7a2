package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Kernel;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;

/** Whole quotients and remainders, with the conversions that C++ applies to their operands. */
final class Division {
    private final IntegerType dividendType;
    private final IntegerType divisorType;
    private final IntegerType result;
    private final boolean remainder;
    private final boolean orZero;
    /** The dividend that overflows when it is divided by -1; zero if there is none. */
    private final BigInteger smallest;

    private Division(
            IntegerType dividendType,
            IntegerType divisorType,
            IntegerType result,
            boolean remainder,
            boolean orZero,
            BigInteger smallest) {
        this.dividendType = dividendType;
        this.divisorType = divisorType;
        this.result = result;
        this.remainder = remainder;
        this.orZero = orZero;
        this.smallest = smallest;
    }

    static ExecutionException byZero() {
        return new ExecutionException("Division by zero");
    }

    static Bound quotient(Call call, boolean orZero) {
        requireNumbers(call);
        if (!(call.type(0) instanceof IntegerType left) || !(call.type(1) instanceof IntegerType right)) {
            return floatQuotient(call, orZero);
        }
        boolean signed = left.signed() || right.signed();
        IntegerType result = IntegerType.of(left.bits(), signed);
        IntegerType divisor = IntegerType.of(Math.max(left.bits(), right.bits()), signed);
        return new Division(result, divisor, result, false, orZero, result.minimum()).bind(left, right);
    }

    static Bound remainder(Call call, boolean orZero) {
        call.requireCount(2);
        DataType dividend = call.type(0) == Types.DATE
                ? Types.UINT16
                : call.type(0) instanceof DateTimeType ? Types.UINT32 : call.type(0);
        if (!(dividend instanceof IntegerType left) || !(call.type(1) instanceof IntegerType right)) {
            requireNumbers(call);
            return Kernels.numbersToDouble(call, Division::floatRemainder);
        }
        IntegerType result =
                IntegerType.of(left.signed() ? Arithmetic.nextSize(right.bits()) : right.bits(), left.signed());
        IntegerType common = commonType(left, right);
        return new Division(common, common, result, true, orZero, right.signed() ? left.minimum() : BigInteger.ZERO)
                .bind(left, right);
    }

    static Bound positiveRemainder(Call call) {
        call.requireCount(2);
        if (!(call.type(0) instanceof IntegerType left)
                || !(call.type(1) instanceof IntegerType right)
                || left.bits() > Long.SIZE
                || right.bits() > Long.SIZE
                || (!commonType(left, right).signed() && (left.signed() || right.signed()))) {
            throw call.unsupported();
        }
        Kernel signed = remainder(call, false).kernel();
        return new Bound(IntegerType.of(right.bits(), false), arguments -> {
            long[] results = ((LongColumn) signed.apply(arguments)).values().clone();
            for (int row = 0; row < results.length; row++) {
                if (right.signed()
                        && results[row] < 0
                        && arguments.longs(1)[row] == right.minimum().longValue()) {
                    throw call.refuse("cannot divide by the smallest signed number");
                }
                results[row] +=
                        left.signed() && results[row] < 0 ? Math.abs(arguments.longs(1)[row]) : 0;
            }
            return new LongColumn(results);
        });
    }

    private static void requireNumbers(Call call) {
        call.requireCount(2);
        if (!call.types().stream().allMatch(type -> type.isInteger() || type.isFloat())) {
            throw call.unsupported();
        }
    }

    /** C++'s usual arithmetic conversions. */
    private static IntegerType commonType(IntegerType left, IntegerType right) {
        int bits = Math.max(Integer.SIZE, Math.max(left.bits(), right.bits()));
        return IntegerType.of(bits, (left.signed() || left.bits() < bits) && (right.signed() || right.bits() < bits));
    }

    private static double floatRemainder(double dividend, double divisor) {
        double quotient = dividend / divisor;
        return dividend - (quotient < 0 ? Math.ceil(quotient) : Math.floor(quotient)) * divisor;
    }

    private static Bound floatQuotient(Call call, boolean orZero) {
        if (call.types().stream().anyMatch(type -> type.layout() == Layout.WIDE)) {
            throw call.unsupported();
        }
        IntegerType result = IntegerType.of(
                call.type(0) instanceof FloatType floating
                        ? floating.bits()
                        : call.type(0, IntegerType.class).bits(),
                true);
        FloatType precision = call.types().contains(Types.FLOAT64) ? Types.FLOAT64 : Types.FLOAT32;
        double limit = result.maximum().doubleValue();
        return new Bound(result, arguments -> {
            double[] dividends = Arithmetic.doubles(call.type(0), arguments, 0);
            double[] divisors = Arithmetic.doubles(call.type(1), arguments, 1);
            long[] results = new long[dividends.length];
            for (int row = 0; row < results.length; row++) {
                double quotient = orZero && divisors[row] == 0
                        ? 0
                        : precision.round(precision.round(dividends[row]) / precision.round(divisors[row]));
                if (!(quotient < limit && quotient > -limit - 1) || Double.isInfinite(divisors[row])) {
                    throw divisors[row] == 0
                            ? byZero()
                            : new UnsupportedException("a whole quotient of floats that does not fit " + result);
                }
                results[row] = (long) quotient;
            }
            return new LongColumn(results);
        });
    }

    private Bound bind(IntegerType left, IntegerType right) {
        if (divisorType.layout() == Layout.WIDE) {
            return Arithmetic.wide(left, right, result, this::divideWide);
        }
        boolean keepsDividends =
                left.signed() == dividendType.signed() || (!left.signed() && left.bits() < dividendType.bits());
        return new Bound(result, arguments -> {
            long[] dividends = arguments.longs(0);
            if (keepsDividends
                    && arguments.encoded(1) instanceof ConstantColumn constant
                    && divisorType.wrap(constant.getLong(0)) > 1) {
                ConstantDivisor divisor =
                        new ConstantDivisor(divisorType.wrap(constant.getLong(0)), dividendType == Types.UINT64);
                return new LongColumn(remainder ? divisor.remainders(dividends, result) : divisor.quotients(dividends));
            }
            long[] divisors = arguments.longs(1);
            long[] results = new long[dividends.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = result.wrap(divide(
                        dividendType.wrap(dividends[row]),
                        divisorType.wrap(divisors[row]),
                        dividends[row],
                        divisors[row]));
            }
            return new LongColumn(results);
        });
    }

    private long divide(long dividend, long divisor, long givenDividend, long givenDivisor) {
        if (divisor == 0
                || ((remainder ? givenDivisor : divisor) == -1
                        && smallest.signum() != 0
                        && (remainder ? givenDividend : dividend) == smallest.longValue())) {
            return refuse(divisor == 0);
        } else if (dividendType.signed() || (dividend | divisor) >= 0) {
            return remainder ? dividend % divisor : dividend / divisor;
        }
        return remainder ? Long.remainderUnsigned(dividend, divisor) : Long.divideUnsigned(dividend, divisor);
    }

    private BigInteger divideWide(BigInteger givenDividend, BigInteger givenDivisor) {
        BigInteger dividend = dividendType.wrap(givenDividend);
        BigInteger divisor = divisorType.wrap(givenDivisor);
        if (divisor.signum() == 0
                || (divisor.equals(BigInteger.ONE.negate()) && smallest.signum() != 0 && dividend.equals(smallest))) {
            return BigInteger.valueOf(refuse(divisor.signum() == 0));
        } else if (remainder && !(dividend.equals(givenDividend) && divisor.equals(givenDivisor))) {
            throw new UnsupportedException("a remainder between a negative number and a wide unsigned one");
        }
        return remainder ? dividend.remainder(divisor) : dividend.divide(divisor);
    }

    private long refuse(boolean zero) {
        if (orZero) {
            return 0;
        }
        throw zero ? byZero() : new UnsupportedException("dividing the smallest signed number by minus one");
    }
}
