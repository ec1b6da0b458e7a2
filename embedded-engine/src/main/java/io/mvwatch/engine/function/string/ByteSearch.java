package io.mvwatch.engine.function.string;

import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.column.Rows;
import java.util.Arrays;

/** Looks for a byte in eight bytes at a time. */
final class ByteSearch {
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long LOW_BITS = 0x7F * EACH_BYTE;

    /** So many positions are noted for each word whether it has them or not, which is faster than to ask. */
    private static final int USUAL_MATCHES = 3;

    private static final int FIRST_ROOM = 1 << 16;

    private ByteSearch() {}

    /** The first position from {@code from} up to, not including, {@code to} that has the byte, or -1. */
    static int first(byte[] bytes, int from, int to, byte wanted) {
        long pattern = (wanted & 0xFF) * EACH_BYTE;
        int position = from;
        // Two words hold most strings, so that the loop ends without a branch that depends on their bytes.
        for (; position < to && position <= bytes.length - 2 * Long.BYTES; position += 2 * Long.BYTES) {
            int low = offset(matches(LittleEndian.getLong(bytes, position), pattern));
            int high = offset(matches(LittleEndian.getLong(bytes, position + Long.BYTES), pattern));
            int found = position + low + (high & -(low >>> 3));
            if (to <= position + 2 * Long.BYTES || found < position + 2 * Long.BYTES) {
                return found | ((to - 1 - found) >> (Integer.SIZE - 1));
            }
        }
        for (; position < to; position++) {
            if (bytes[position] == wanted) {
                return position;
            }
        }
        return -1;
    }

    /** The positions before {@code to} that have the byte, and then {@code to} itself. */
    static int[] all(byte[] bytes, int to, byte wanted) {
        long pattern = (wanted & 0xFF) * EACH_BYTE;
        int[] positions = new int[Math.min(to / 4, FIRST_ROOM) + 2 * Long.BYTES];
        int count = 0;
        int position = 0;
        for (; position <= to - Long.BYTES; position += Long.BYTES) {
            long found = matches(LittleEndian.getLong(bytes, position), pattern);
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
            if (positions.length - count < Long.BYTES) {
                positions = Arrays.copyOf(positions, Rows.grownLength(positions.length, (long) count + Long.BYTES));
            }
        }
        for (; position < to; position++) {
            positions[count] = position;
            count += bytes[position] == wanted ? 1 : 0;
        }
        positions[count] = to;
        return Arrays.copyOf(positions, count + 1);
    }

    /** The highest bit of each byte that is the same in both. */
    private static long matches(long word, long pattern) {
        long differences = word ^ pattern;
        return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
    }

    /** Of the first match, or eight. */
    private static int offset(long found) {
        return Long.numberOfTrailingZeros(found) >>> 3;
    }
}
