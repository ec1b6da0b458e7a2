package io.mvwatch.engine.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link DoubleColumn}. */
final class DoubleColumnBuilder implements ColumnBuilder {
    private double[] values = new double[16];
    private int size;

    @Override
    public int size() {
        return size;
    }

    @Override
    public DoubleColumn build() {
        return new DoubleColumn(Arrays.copyOf(values, size));
    }

    @Override
    public void append(Column column, int row) {
        appendDouble(column.getDouble(row));
    }

    @Override
    public void appendDefault() {
        appendDouble(0);
    }

    @Override
    public void appendValue(@Nullable Object value) {
        appendDouble(value == null ? 0 : ((Number) value).doubleValue());
    }

    @Override
    public void appendDouble(double value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, Rows.grownLength(size, size + 1L));
        }
        values[size++] = value;
    }
}
