package io.mvwatch.engine.column;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link WideColumn} or a {@link StateColumn}. */
final class ObjectColumnBuilder implements ColumnBuilder {
    private final boolean wide;
    private final List<@Nullable Object> values = new ArrayList<>();

    ObjectColumnBuilder(boolean wide) {
        this.wide = wide;
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public Column build() {
        return wide ? new WideColumn(values.toArray(new BigInteger[0])) : new StateColumn(values.toArray());
    }

    @Override
    public void append(Column column, int row) {
        appendValue(column.value(row));
    }

    @Override
    public void appendDefault() {
        appendValue(null);
    }

    @Override
    public void appendValue(@Nullable Object value) {
        values.add(wide && value == null ? BigInteger.ZERO : value);
    }
}
