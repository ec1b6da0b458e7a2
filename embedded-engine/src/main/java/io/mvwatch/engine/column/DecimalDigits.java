package io.mvwatch.engine.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Optional;

/** Prints a column of numbers, eight digits at a time within one long. */
public final class DecimalDigits {
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = 0x3030_3030_3030_3030L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private DecimalDigits() {}

    /** Empty if a number is negative, or has over sixteen digits. */
    public static Optional<StringColumn> of(long[] numbers) {
        long outside = 0;
        for (long number : numbers) {
            outside |= number | (EIGHT_DIGITS * EIGHT_DIGITS - 1 - number);
        }
        if (outside < 0 || numbers.length > Rows.MAXIMUM / (2 * Long.BYTES)) {
            return Optional.empty();
        }
        long[] leading = new long[numbers.length];
        int[] ends = new int[numbers.length + 1];
        int length = 0;
        for (int row = 0; row < numbers.length; row++) {
            boolean twoWords = numbers[row] >= EIGHT_DIGITS;
            long digits = digits(twoWords ? numbers[row] / EIGHT_DIGITS : numbers[row]);
            // The last digit stays, even if it is a zero.
            int zeros = Long.numberOfTrailingZeros(digits | (1L << 56)) >>> 3;
            leading[row] = (digits | ZEROS) >>> (zeros * Byte.SIZE);
            length += (twoWords ? 2 * Long.BYTES : Long.BYTES) - zeros;
            ends[row + 1] = length;
        }
        return Optional.of(new StringColumn(text(numbers, leading, ends), ends));
    }

    private static byte[] text(long[] numbers, long[] leading, int[] ends) {
        byte[] text = new byte[ends[numbers.length] + ShortCopy.SLACK];
        int start = 0;
        for (int row = 0; row < numbers.length; row++) {
            int end = ends[row + 1];
            WORDS.set(text, start, leading[row]);
            if (end - start > Long.BYTES) {
                WORDS.set(text, end - Long.BYTES, digits(numbers[row] % EIGHT_DIGITS) | ZEROS);
            }
            start = end;
        }
        return text;
    }

    /** One digit in each byte, the first in the lowest. All halves, then all quarters, are divided by one multiplication. */
    private static long digits(long number) {
        long high = (number * 109_951_163) >>> 40;
        long fours = high | ((number - high * 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x7F_0000_007FL;
        long twos = hundreds | ((fours - hundreds * 100) << 16);
        long tens = ((twos * 103) >>> 10) & 0xF_000F_000F_000FL;
        return tens | ((twos - tens * 10) << 8);
    }
}
