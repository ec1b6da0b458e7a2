package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.ExecutionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads from bytes or from a stream. Memory is taken only for bytes that have arrived, whatever a length claims. */
public final class BinaryInput {
    private static final int STREAM_BUFFER = 1 << 16;
    private static final int NO_MARK = -1;

    private final @Nullable InputStream stream;
    private byte[] buffer;
    private int position;
    private int limit;
    private int mark = NO_MARK;

    public BinaryInput(InputStream stream) {
        this.stream = stream;
        this.buffer = new byte[STREAM_BUFFER];
    }

    public BinaryInput(Bytes bytes) {
        this.stream = null;
        this.buffer = bytes.array();
        this.position = bytes.from();
        this.limit = bytes.to();
    }

    public boolean atEnd() {
        return position == limit && !fill(1);
    }

    /** Fails unless that many more bytes can be read, and gives their number. */
    public int require(long count) {
        if (count < 0 || count > limit - position) {
            if (!fill(Rows.checkedLength(count))) {
                throw new ExecutionException("The binary data ends too early");
            }
        }
        return (int) count;
    }

    public boolean readFlag() {
        return readUnsigned(1) != 0;
    }

    public long readUnsigned(int width) {
        require(width);
        position += width;
        return LittleEndian.get(buffer, position - width, width);
    }

    public double readDouble() {
        return Double.longBitsToDouble(readUnsigned(Long.BYTES));
    }

    public float readFloat() {
        return Float.intBitsToFloat((int) readUnsigned(Integer.BYTES));
    }

    /** A number in groups of seven bits. */
    public long readVariable() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            require(1);
            byte next = buffer[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new ExecutionException("The binary data holds a number of over 64 bits");
    }

    /** The number of the items that follow, each of which takes at least one byte. */
    public int readCount() {
        return require(readVariable());
    }

    /** The next bytes, which are valid until the next read. */
    public Bytes view(long count) {
        int length = require(count);
        position += length;
        return new Bytes(buffer, position - length, position);
    }

    public Bytes readBytes(long count) {
        return Bytes.of(view(count).toArray());
    }

    public Bytes readString() {
        return readBytes(readVariable());
    }

    /** A copy of the bytes that {@code reader} consumes. */
    public Bytes capture(Runnable reader) {
        mark = position;
        reader.run();
        Bytes captured = Bytes.of(Arrays.copyOfRange(buffer, mark, position));
        mark = NO_MARK;
        return captured;
    }

    /** The bytes that were received last, whether read or not. */
    public Bytes recent() {
        return new Bytes(buffer, 0, limit);
    }

    private boolean fill(int count) {
        try {
            while (stream != null && limit - position < count) {
                if (limit == buffer.length) {
                    makeRoom();
                }
                int read = stream.read(buffer, limit, buffer.length - limit);
                if (read < 0) {
                    break;
                }
                limit += read;
            }
        } catch (IOException failure) {
            throw new ExecutionException("The binary data cannot be read to its end: " + failure.getMessage(), failure);
        }
        return limit - position >= count;
    }

    private void makeRoom() {
        int start = mark == NO_MARK ? position : mark;
        byte[] target = limit - start > buffer.length / 2
                ? new byte[Rows.grownLength(buffer.length, limit - start + 1L)]
                : buffer;
        System.arraycopy(buffer, start, target, 0, limit - start);
        buffer = target;
        limit -= start;
        position -= start;
        mark = mark == NO_MARK ? NO_MARK : 0;
    }
}
