package io.mvwatch.engine.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link StringColumn} from whole values, or piece by piece with write and endRow. */
public final class StringColumnBuilder implements ColumnBuilder {
    private final int defaultLength;
    private byte[] bytes = new byte[64];
    private int[] offsets = new int[16];
    private int length;
    private int size;

    public StringColumnBuilder() {
        this(0);
    }

    StringColumnBuilder(int defaultLength) {
        this.defaultLength = defaultLength;
    }

    /** Adds the digits of a number to the open row. */
    public void writeDecimal(long number) {
        if (number < 0 || number > Integer.MAX_VALUE) {
            write(Long.toString(number));
            return;
        }
        int digits = 1;
        for (long power = 10; power <= number; power *= 10) {
            digits++;
        }
        reserve(digits);
        int rest = (int) number;
        for (int position = length + digits - 1; position >= length; position--) {
            bytes[position] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        length += digits;
    }

    /** Adds the low eight bits of a value to the open row. */
    public void write(int value) {
        reserve(1);
        bytes[length++] = (byte) value;
    }

    /** Adds a range of bytes to the open row. */
    public void write(byte[] source, int from, int to) {
        reserve(to - from);
        ShortCopy.copy(source, from, bytes, length, to - from);
        length += to - from;
    }

    public void write(Bytes source) {
        write(source.array(), source.from(), source.to());
    }

    public void write(String text) {
        write(Bytes.of(text));
    }

    /** Closes the open row. */
    public void endRow() {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, Rows.grownLength(offsets.length, size + 2L));
        }
        offsets[++size] = length;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public StringColumn build() {
        return new StringColumn(bytes, Arrays.copyOf(offsets, size + 1));
    }

    @Override
    public void append(Column column, int row) {
        appendBytes(column.getBytes(row));
    }

    @Override
    public void appendDefault() {
        reserve(defaultLength);
        Arrays.fill(bytes, length, length + defaultLength, (byte) 0);
        length += defaultLength;
        endRow();
    }

    @Override
    public void appendValue(@Nullable Object value) {
        if (value == null) {
            appendDefault();
        } else {
            appendBytes((Bytes) value);
        }
    }

    @Override
    public void appendBytes(byte[] source, int from, int to) {
        write(source, from, to);
        endRow();
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Rows.grownLength(bytes.length, (long) length + more));
        }
    }
}
