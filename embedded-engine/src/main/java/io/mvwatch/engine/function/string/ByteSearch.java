package io.mvwatch.engine.function.string;

import io.mvwatch.engine.binary.LittleEndian;
import java.util.Arrays;

/** Looks for a byte in eight bytes at a time. */
final class ByteSearch {
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long LOW_BITS = 0x7F * EACH_BYTE;

    /** So many positions are noted for each word whether it has them or not, which is faster than to ask. */
    private static final int USUAL_MATCHES = 3;

    private ByteSearch() {}

    /** The first position from {@code from} up to, not including, {@code to} that has the byte, or -1. */
    static int first(byte[] bytes, int from, int to, byte wanted) {
        for (int position = from; position < to; position += Long.BYTES) {
            long found = matches(bytes, position, to, wanted);
            if (found != 0) {
                return position + offset(found);
            }
        }
        return -1;
    }

    /** The positions before {@code to} that have the byte, and then {@code to} itself. */
    static int[] all(byte[] bytes, int to, byte wanted) {
        int[] positions = new int[count(bytes, to, wanted) + USUAL_MATCHES];
        int count = 0;
        for (int position = 0; position < to; position += Long.BYTES) {
            long found = matches(bytes, position, to, wanted);
            int end = count + Long.bitCount(found);
            long second = found & (found - 1);
            long rest = second & (second - 1);
            positions[count] = position + offset(found);
            positions[count + 1] = position + offset(second);
            positions[count + 2] = position + offset(rest);
            for (int index = count + USUAL_MATCHES; index < end; index++) {
                rest &= rest - 1;
                positions[index] = position + offset(rest);
            }
            count = end;
        }
        positions[count] = to;
        return Arrays.copyOf(positions, count + 1);
    }

    private static int count(byte[] bytes, int to, byte wanted) {
        int count = 0;
        for (int position = 0; position < to; position += Long.BYTES) {
            count += Long.bitCount(matches(bytes, position, to, wanted));
        }
        return count;
    }

    /** The highest bit of each of the next eight bytes that is the wanted one and lies before {@code to}. */
    private static long matches(byte[] bytes, int position, int to, byte wanted) {
        long word = position <= bytes.length - Long.BYTES
                ? LittleEndian.getLong(bytes, position)
                : LittleEndian.get(bytes, position, bytes.length - position);
        long differences = word ^ ((wanted & 0xFF) * EACH_BYTE);
        long found = ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
        return found & (-1L >>> (Long.SIZE - Byte.SIZE * Math.min(Long.BYTES, to - position)));
    }

    private static int offset(long found) {
        return Long.numberOfTrailingZeros(found) >>> 3;
    }
}
