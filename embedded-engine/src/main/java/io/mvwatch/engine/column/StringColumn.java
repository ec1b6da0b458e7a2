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

    /**
     * Copies ranges of {@code source}. Knowing all of them first is several times faster than appending one after another.
     *
     * @param lengths a zero, and then the length of each range; it becomes the column's offsets
     */
    public static StringColumn ofRanges(byte[] source, int[] starts, int[] lengths) {
        long total = 0;
        int tooLong = 0;
        for (int i = 1; i < lengths.length; i++) {
            tooLong |= Long.BYTES - lengths[i];
            total += lengths[i];
            lengths[i] = (int) total;
        }
        byte[] copied = new byte[Rows.checkedLength(total) + ShortCopy.SLACK];
        if (tooLong >= 0) {
            ShortCopy.copyWords(source, starts, copied, lengths);
        } else {
            ShortCopy.copyAll(source, starts, copied, lengths);
        }
        return new StringColumn(copied, lengths);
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
        int[] starts = new int[rows.length];
        int[] lengths = new int[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            int start = offsets[row];
            lengths[i + 1] = offsets[row + 1] - start;
            starts[i] = start;
        }
        return ofRanges(bytes, starts, lengths);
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
        int length = length(row);
        return length == strings.length(otherRow)
                && ShortCopy.areEqual(bytes, start(row), strings.bytes, strings.start(otherRow), length);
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
