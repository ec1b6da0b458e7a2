package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Boxed values, as states keep them. */
public final class Values {
    private static final int BYTES_PER_OBJECT = 32;

    private Values() {}

    /** One row that is not NULL, sharing no bytes with its column. */
    public static Object copy(Column column, int row) {
        return Objects.requireNonNull(detach(column.value(row)));
    }

    public static Object read(ValueCodec codec, BinaryInput input) {
        return Objects.requireNonNull(codec.read(input));
    }

    public static long byteSize(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return BYTES_PER_OBJECT + items.stream().mapToLong(Values::byteSize).sum();
        }
        return value instanceof Bytes bytes ? 2L * BYTES_PER_OBJECT + bytes.length() : BYTES_PER_OBJECT;
    }

    /** Ascending order. NaN is last; a NULL within an array or a tuple is first. */
    public static Comparator<Object> order(DataType type) {
        if (type == Types.UINT64) {
            return (left, right) -> Long.compareUnsigned((Long) left, (Long) right);
        } else if (type.layout() == Layout.LONG) {
            return (left, right) -> Long.compare((Long) left, (Long) right);
        } else if (type.isFloat()) {
            return (left, right) -> Double.compare((Double) left + 0.0, (Double) right + 0.0);
        } else if (type.isString()) {
            return (left, right) -> ((Bytes) left).compareTo((Bytes) right);
        } else if (type.layout() == Layout.WIDE) {
            return (left, right) -> ((BigInteger) left).compareTo((BigInteger) right);
        }
        if (type.isNullable()) {
            return Comparator.nullsFirst(order(type.unwrapped()));
        } else if (type instanceof TupleType tuple) {
            return lists(tuple.elements().stream().map(Values::order).toList());
        } else if (type.layout() == Layout.ARRAY) {
            return lists(List.of(order(Types.elementOf(type))));
        }
        return (left, right) -> RowOrder.of(type, Columns.constant(type, left, 1), Columns.constant(type, right, 1), -1)
                .compare(0, 0);
    }

    /** The last of the orders also serves all later elements. */
    private static Comparator<Object> lists(List<Comparator<Object>> orders) {
        return (first, second) -> {
            List<?> left = (List<?>) first;
            List<?> right = (List<?>) second;
            int result = 0;
            for (int index = 0; result == 0 && index < Math.min(left.size(), right.size()); index++) {
                result = orders.get(Math.min(index, orders.size() - 1)).compare(left.get(index), right.get(index));
            }
            return result != 0 ? result : Integer.compare(left.size(), right.size());
        };
    }

    private static @Nullable Object detach(@Nullable Object value) {
        if (value instanceof List<?> items) {
            List<@Nullable Object> copies = new ArrayList<>(items.size());
            items.forEach(item -> copies.add(detach(item)));
            return copies;
        }
        return value instanceof Bytes bytes ? Bytes.of(bytes.toArray()) : value;
    }

    /** Whether ClickHouse writes such a value into the state of a collection as RowBinary would. */
    public static boolean hasPlainForm(DataType type) {
        return type.isNativeInteger()
                || type.isFloat()
                || type == Types.STRING
                || type == Types.DATE
                || type instanceof DateTimeType;
    }
}
