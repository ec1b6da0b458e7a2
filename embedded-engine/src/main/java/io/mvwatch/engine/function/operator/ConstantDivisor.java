package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.type.IntegerType;
import java.math.BigInteger;
import java.util.Arrays;

/** Divides by a constant above one with a multiplication and a shift (Granlund and Montgomery, 1994). */
public final class ConstantDivisor {
    private final long divisor;
    private final boolean unsigned;
    private final long multiplier;
    private final int shift;

    /** {@code unsigned} says that dividends are the bits of a UInt64. */
    public ConstantDivisor(long divisor, boolean unsigned) {
        this.divisor = divisor;
        this.unsigned = unsigned;
        this.shift = Long.SIZE - 1 - Long.numberOfLeadingZeros(divisor - 1);
        this.multiplier = BigInteger.ONE
                        .shiftLeft(Long.SIZE + shift)
                        .divide(BigInteger.valueOf(divisor))
                        .longValue()
                + 1;
    }

    /** Rounds towards zero. */
    public long divide(long dividend) {
        if (unsigned && dividend < 0) {
            return Long.divideUnsigned(dividend, divisor);
        }
        return ((Math.multiplyHigh(multiplier, dividend) + dividend) >> shift) - (dividend >> (Long.SIZE - 1));
    }

    long[] quotients(long[] dividends) {
        long[] results = new long[dividends.length];
        long factor = multiplier;
        int places = shift;
        long signs = 0;
        for (int row = 0; row < results.length; row++) {
            long dividend = dividends[row];
            signs |= dividend;
            results[row] = (Math.multiplyHigh(factor, dividend) + dividend) >> places;
        }
        if (signs < 0) {
            Arrays.setAll(results, row -> divide(dividends[row]));
        }
        return results;
    }

    long[] remainders(long[] dividends, IntegerType type) {
        long[] results = new long[dividends.length];
        long factor = multiplier;
        long by = divisor;
        int places = shift;
        long signs = 0;
        for (int row = 0; row < results.length; row++) {
            long dividend = dividends[row];
            signs |= dividend;
            results[row] = dividend - ((Math.multiplyHigh(factor, dividend) + dividend) >> places) * by;
        }
        if (signs < 0 || type.wrap(by - 1) != by - 1) {
            Arrays.setAll(results, row -> type.wrap(dividends[row] - divide(dividends[row]) * by));
        }
        return results;
    }
}
