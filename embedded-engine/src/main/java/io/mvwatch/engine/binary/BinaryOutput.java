package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Rows;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Collects what {@link BinaryInput} reads. */
public final class BinaryOutput {
    private byte[] buffer = new byte[64];
    private int size;

    public void writeFlag(boolean flag) {
        write(flag ? 1 : 0, 1);
    }

    /** The low {@code width} bytes of a number. */
    public void write(long value, int width) {
        reserve(Long.BYTES);
        LittleEndian.putLong(buffer, size, value);
        size += width;
    }

    public void writeInts(int[] values, int count) {
        reserve(count * Integer.BYTES);
        ByteBuffer.wrap(buffer, size, count * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(values, 0, count);
        size += count * Integer.BYTES;
    }

    public void writeDouble(double value) {
        write(Double.doubleToRawLongBits(value), Long.BYTES);
    }

    public void writeFloat(float value) {
        write(Float.floatToRawIntBits(value), Integer.BYTES);
    }

    public void writeVariable(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            write(rest | 0x80, 1);
        }
        write(rest, 1);
    }

    public void writeBytes(Bytes bytes) {
        reserve(bytes.length());
        System.arraycopy(bytes.array(), bytes.from(), buffer, size, bytes.length());
        size += bytes.length();
    }

    public void writeString(Bytes bytes) {
        writeVariable(bytes.length());
        writeBytes(bytes);
    }

    /** What was written since the last call, valid until the next write. */
    public Bytes drain() {
        Bytes written = new Bytes(buffer, 0, size);
        size = 0;
        return written;
    }

    private void reserve(int more) {
        if (more > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, Rows.grownLength(buffer.length, (long) size + more));
        }
    }
}
