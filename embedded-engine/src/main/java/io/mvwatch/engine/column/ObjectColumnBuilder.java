package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Layout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds a {@link WideColumn}, a {@link StateColumn} or an {@link ObjectColumn}. */
final class ObjectColumnBuilder implements ColumnBuilder {
    private final Layout layout;
    private final @Nullable Object absent;
    private final List<@Nullable Object> values = new ArrayList<>();

    ObjectColumnBuilder(DataType type) {
        this.layout = type.layout();
        this.absent = type instanceof JsonType json
                ? JsonObject.of(json, new TreeMap<>())
                : layout == Layout.OBJECT ? TypedValue.NULL : layout == Layout.WIDE ? BigInteger.ZERO : null;
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public Column build() {
        return layout == Layout.WIDE
                ? new WideColumn(values.toArray(new BigInteger[0]))
                : layout == Layout.OBJECT ? new ObjectColumn(values.toArray()) : new StateColumn(values.toArray());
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
        values.add(value == null ? absent : value);
    }
}
