package io.mvwatch.engine.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Copies and compares strings. Most are so short that two words take less time than a call of {@link System#arraycopy}. */
final class ShortCopy {
    /** So many bytes from the start of the copy may be overwritten, whatever its length. */
    static final int SLACK = 2 * Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ShortCopy() {}

    static boolean areEqual(byte[] one, int from, byte[] other, int otherFrom, int length) {
        if (length < Long.BYTES && from <= one.length - Long.BYTES && otherFrom <= other.length - Long.BYTES) {
            long differences = (long) WORDS.get(one, from) ^ (long) WORDS.get(other, otherFrom);
            return (differences & ((1L << (length * Byte.SIZE)) - 1)) == 0;
        }
        return Arrays.equals(one, from, from + length, other, otherFrom, otherFrom + length);
    }

    /** Copies string {@code i} from {@code starts[i]} to its offsets in a target that has {@link #SLACK} to spare. */
    static void copyAll(byte[] source, int[] starts, byte[] target, int[] offsets) {
        int at = 0;
        for (int i = 0; i < starts.length; i++) {
            int end = offsets[i + 1];
            copy(source, starts[i], target, at, end - at);
            at = end;
        }
    }

    /** The same for strings of at most one word. */
    static void copyWords(byte[] source, int[] starts, byte[] target, int[] offsets) {
        int last = source.length - Long.BYTES;
        int at = 0;
        for (int i = 0; i < starts.length; i++) {
            int from = starts[i];
            int end = offsets[i + 1];
            if (from <= last) {
                WORDS.set(target, at, (long) WORDS.get(source, from));
            } else {
                System.arraycopy(source, from, target, at, end - at);
            }
            at = end;
        }
    }

    static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (length <= SLACK && from <= source.length - SLACK && at <= target.length - SLACK) {
            WORDS.set(target, at, (long) WORDS.get(source, from));
            WORDS.set(target, at + Long.BYTES, (long) WORDS.get(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }
}
