package io.mvwatch.engine.column;

import java.util.Arrays;

/** One long a row. */
public final class LongColumn implements Column {
    private final long[] values;

    public LongColumn(long[] values) {
        this.values = values;
    }

    public static LongColumn of(long... values) {
        return new LongColumn(values);
    }

    public long[] values() {
        return values;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public LongColumn take(int[] rows) {
        long[] taken = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return new LongColumn(taken);
    }

    @Override
    public LongColumn slice(int from, int to) {
        return new LongColumn(Arrays.copyOfRange(values, from, to));
    }

    @Override
    public long hash(int row) {
        return values[row];
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return values[row] == ((LongColumn) other).values[otherRow];
    }

    @Override
    public Long value(int row) {
        return values[row];
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * values.length;
    }

    @Override
    public long getLong(int row) {
        return values[row];
    }
}
