package io.mvwatch.engine.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongColumn}. */
final class LongColumnBuilder implements ColumnBuilder {
    private final long defaultValue;
    private long[] values = new long[16];
    private int size;

    LongColumnBuilder(long defaultValue) {
        this.defaultValue = defaultValue;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public LongColumn build() {
        return new LongColumn(Arrays.copyOf(values, size));
    }

    @Override
    public void append(Column column, int row) {
        appendLong(column.getLong(row));
    }

    @Override
    public void appendAll(Column column) {
        long[] added = ((LongColumn) column.withoutNulls()).values();
        reserve(added.length);
        System.arraycopy(added, 0, values, size, added.length);
        size += added.length;
    }

    @Override
    public void appendDefault() {
        appendLong(defaultValue);
    }

    @Override
    public void appendValue(@Nullable Object value) {
        appendLong(value == null ? defaultValue : ((Number) value).longValue());
    }

    @Override
    public void appendLong(long value) {
        reserve(1);
        values[size++] = value;
    }

    private void reserve(int more) {
        if (more > values.length - size) {
            values = Arrays.copyOf(values, Rows.grownLength(values.length, (long) size + more));
        }
    }
}
