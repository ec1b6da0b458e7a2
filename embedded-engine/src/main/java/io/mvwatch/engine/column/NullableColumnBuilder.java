package io.mvwatch.engine.column;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Builds a {@link NullableColumn}. */
final class NullableColumnBuilder implements ColumnBuilder {
    private final ColumnBuilder values;
    private final BitSet nulls = new BitSet();

    NullableColumnBuilder(ColumnBuilder values) {
        this.values = values;
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public NullableColumn build() {
        boolean[] flags = new boolean[size()];
        nulls.stream().forEach(row -> flags[row] = true);
        return new NullableColumn(values.build(), flags);
    }

    @Override
    public void append(Column column, int row) {
        if (column.isNull(row)) {
            appendDefault();
        } else {
            values.append(column instanceof NullableColumn nullable ? nullable.values() : column, row);
        }
    }

    @Override
    public void appendDefault() {
        nulls.set(size());
        values.appendDefault();
    }

    @Override
    public void appendValue(@Nullable Object value) {
        if (value == null) {
            appendDefault();
        } else {
            values.appendValue(value);
        }
    }

    @Override
    public void appendLong(long value) {
        values.appendLong(value);
    }

    @Override
    public void appendDouble(double value) {
        values.appendDouble(value);
    }

    @Override
    public void appendBytes(byte[] bytes, int from, int to) {
        values.appendBytes(bytes, from, to);
    }
}
