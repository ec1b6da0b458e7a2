package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Numbers in byte arrays, lowest byte first. */
public final class LittleEndian {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    public static long getLong(byte[] bytes, int position) {
        return (long) LONGS.get(bytes, position);
    }

    public static int getInt(byte[] bytes, int position) {
        return (int) INTS.get(bytes, position);
    }

    /** Copies all the numbers in {@code source}. */
    public static void getInts(Bytes source, int[] target, int start) {
        ByteBuffer.wrap(source.array(), source.from(), source.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .get(target, start, source.length() / Integer.BYTES);
    }

    /** An unsigned number of up to eight bytes. */
    public static long get(byte[] bytes, int position, int width) {
        if (width == Long.BYTES) {
            return getLong(bytes, position);
        }
        if (width == Integer.BYTES) {
            return Integer.toUnsignedLong(getInt(bytes, position));
        }
        long value = 0;
        for (int index = 0; index < width; index++) {
            value |= (bytes[position + index] & 0xFFL) << (index * Byte.SIZE);
        }
        return value;
    }

    static void putLong(byte[] bytes, int position, long value) {
        LONGS.set(bytes, position, value);
    }
}
