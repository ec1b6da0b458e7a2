package io.mvwatch.engine.column;

import java.util.Arrays;

/** Byte strings laid end to end; row {@code i} lies from {@code offsets[i]} to {@code offsets[i + 1]}. */
public final class StringColumn implements Column {
    private final byte[] bytes;
    private final int[] offsets;

    /** {@code offsets} starts with 0 and has one entry more than there are rows. */
    public StringColumn(byte[] bytes, int[] offsets) {
        this.bytes = bytes;
        this.offsets = offsets;
    }

    public static StringColumn of(String... values) {
        StringColumnBuilder builder = new StringColumnBuilder();
        for (String value : values) {
            builder.appendString(value);
        }
        return builder.build();
    }

    /** The bytes of all rows; the array may be longer than they are. */
    public byte[] bytes() {
        return bytes;
    }

    public int[] offsets() {
        return offsets;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    @Override
    public int size() {
        return offsets.length - 1;
    }

    @Override
    public StringColumn take(int[] rows) {
        int[] ends = new int[rows.length + 1];
        long total = 0;
        for (int i = 0; i < rows.length; i++) {
            total += length(rows[i]);
            ends[i + 1] = (int) total;
        }
        byte[] taken = new byte[Rows.checkedLength(total)];
        for (int i = 0; i < rows.length; i++) {
            ShortCopy.copy(bytes, offsets[rows[i]], taken, ends[i], ends[i + 1] - ends[i]);
        }
        return new StringColumn(taken, ends);
    }

    @Override
    public StringColumn slice(int from, int to) {
        int[] ends = new int[to - from + 1];
        for (int i = 0; i < ends.length; i++) {
            ends[i] = offsets[from + i] - offsets[from];
        }
        return new StringColumn(Arrays.copyOfRange(bytes, offsets[from], offsets[to]), ends);
    }

    @Override
    public long hash(int row) {
        return Hashing.bytes(bytes, start(row), end(row));
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        StringColumn strings = (StringColumn) other;
        return Arrays.equals(
                bytes, start(row), end(row), strings.bytes, strings.start(otherRow), strings.end(otherRow));
    }

    @Override
    public Bytes value(int row) {
        return getBytes(row);
    }

    @Override
    public long byteSize() {
        return bytes.length + (long) Integer.BYTES * offsets.length;
    }

    @Override
    public Bytes getBytes(int row) {
        return new Bytes(bytes, start(row), end(row));
    }
}
