package io.mvwatch.engine.column;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The order of each layout, and a stable sort of row positions. */
final class RowOrders {
    private static final int UUID_HALF = 8;

    private RowOrders() {}

    static RowOrder between(DataType type, Column left, Column right, int nullSide) {
        DataType value = type.unwrapped();
        return switch (type.layout()) {
            case LONG -> longs(((LongColumn) left).values(), ((LongColumn) right).values(), value == Types.UINT64);
            case DOUBLE -> (i, j) -> doubles(left.getDouble(i), right.getDouble(j), nullSide);
            case BYTES ->
                value == Types.UUID
                        ? (i, j) -> uuids(left.getBytes(i), right.getBytes(j))
                        : strings((StringColumn) left, (StringColumn) right);
            case WIDE -> (i, j) -> left.getWide(i).compareTo(right.getWide(j));
            case NULLABLE -> {
                RowOrder values = between(value, left.withoutNulls(), right.withoutNulls(), nullSide);
                yield (i, j) -> left.isNull(i) || right.isNull(j)
                        ? nullSide * Boolean.compare(left.isNull(i), right.isNull(j))
                        : values.compare(i, j);
            }
            case ARRAY -> arrays(Types.elementOf(value), (ArrayColumn) left, (ArrayColumn) right, nullSide);
            case TUPLE -> tuples(((TupleType) value).elements(), (TupleColumn) left, (TupleColumn) right, nullSide);
            case OBJECT -> throw new UnsupportedException("ordering or comparing values of type " + type);
            case STATE -> throw new ExecutionException("Values of type " + type + " have no order");
        };
    }

    private static RowOrder longs(long[] left, long[] right, boolean unsigned) {
        return unsigned ? (i, j) -> Long.compareUnsigned(left[i], right[j]) : (i, j) -> Long.compare(left[i], right[j]);
    }

    private static int doubles(double left, double right, int nullSide) {
        if (Double.isNaN(left) || Double.isNaN(right)) {
            return nullSide * Boolean.compare(Double.isNaN(left), Double.isNaN(right));
        }
        return left == right ? 0 : Double.compare(left, right);
    }

    private static RowOrder strings(StringColumn left, StringColumn right) {
        return (i, j) -> Arrays.compareUnsigned(
                left.bytes(), left.start(i), left.end(i), right.bytes(), right.start(j), right.end(j));
    }

    /** ClickHouse sorts UUIDs by their second half first. */
    private static int uuids(Bytes left, Bytes right) {
        int second = left.slice(UUID_HALF, left.length()).compareTo(right.slice(UUID_HALF, right.length()));
        return second != 0 ? second : left.compareTo(right);
    }

    private static RowOrder arrays(DataType element, ArrayColumn left, ArrayColumn right, int nullSide) {
        RowOrder elements = between(element, left.elements(), right.elements(), nullSide);
        return (i, j) -> {
            int shared = Math.min(left.length(i), right.length(j));
            int result = 0;
            for (int k = 0; result == 0 && k < shared; k++) {
                result = elements.compare(left.start(i) + k, right.start(j) + k);
            }
            return result != 0 ? result : Integer.compare(left.length(i), right.length(j));
        };
    }

    private static RowOrder tuples(List<DataType> types, TupleColumn left, TupleColumn right, int nullSide) {
        return RowOrder.chain(IntStream.range(0, types.size())
                .mapToObj(i -> between(types.get(i), left.element(i), right.element(i), nullSide))
                .toList());
    }

    /** Sorts a range into {@code target}; both arrays start with the same content. */
    static void mergeSort(RowOrder order, int[] source, int[] target, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(order, target, source, from, middle);
        mergeSort(order, target, source, middle, to);
        if (order.compare(source[middle - 1], source[middle]) <= 0) {
            System.arraycopy(source, from, target, from, to - from);
            return;
        }
        int left = from;
        int right = middle;
        for (int i = from; i < to; i++) {
            boolean fromLeft = right == to || (left < middle && order.compare(source[left], source[right]) <= 0);
            target[i] = fromLeft ? source[left++] : source[right++];
        }
    }
}
