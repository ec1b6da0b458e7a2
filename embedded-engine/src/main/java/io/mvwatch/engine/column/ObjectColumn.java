package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link JsonObject} or a {@link TypedValue} for each row. */
public final class ObjectColumn implements Column {
    private static final long BYTES_PER_OBJECT = 48;

    private final Object[] values;

    public ObjectColumn(Object[] values) {
        this.values = values;
    }

    /** The rows of a column of Dynamic or Variant by the type of their values, with NULL under Nothing. */
    public static Map<DataType, List<Integer>> rowsByType(Column column) {
        Map<DataType, List<Integer>> rows = new LinkedHashMap<>();
        for (int row = 0; row < column.size(); row++) {
            rows.computeIfAbsent(typed(column, row).type(), type -> new ArrayList<>())
                    .add(row);
        }
        return rows;
    }

    /** One row of a column of Dynamic or Variant. */
    public static TypedValue typed(Column column, int row) {
        return (TypedValue) Objects.requireNonNull(column.value(row));
    }

    /** Some rows of a column of Dynamic or Variant, which all hold this type, as a column of that type. */
    public static Column unwrap(Column column, DataType type, List<Integer> rows) {
        ColumnBuilder values = ColumnBuilder.of(type);
        rows.forEach(row -> values.appendValue(typed(column, row).value()));
        return values.build();
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public ObjectColumn take(int[] rows) {
        Object[] taken = new Object[rows.length];
        Arrays.setAll(taken, index -> values[rows[index]]);
        return new ObjectColumn(taken);
    }

    @Override
    public long hash(int row) {
        return Hashing.combine(0, values[row].hashCode());
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return values[row].equals(other.value(otherRow));
    }

    @Override
    public Object value(int row) {
        return values[row];
    }

    @Override
    public boolean isNull(int row) {
        return values[row] instanceof TypedValue typed && typed.isNull();
    }

    @Override
    public long byteSize() {
        return Arrays.stream(values).mapToLong(ObjectColumn::byteSize).sum();
    }

    private static long byteSize(@Nullable Object value) {
        Collection<?> parts = value instanceof JsonObject object
                ? object.paths().values()
                : value instanceof List<?> list ? list : List.of();
        long size = BYTES_PER_OBJECT
                + (value instanceof TypedValue typed
                        ? byteSize(typed.value())
                        : value instanceof Bytes text ? text.length() : 0);
        for (Object part : parts) {
            size += byteSize(part);
        }
        return size;
    }
}
