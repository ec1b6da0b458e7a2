package io.mvwatch.engine.column;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Turns values of one type into a fixed number of longs, equal for equal values, and back. */
sealed interface KeyCodec {
    static KeyCodec of(DataType type) {
        DataType value = type.unwrapped();
        return switch (type.layout()) {
            case LONG -> new Longs();
            case DOUBLE -> new Doubles();
            case BYTES -> new Strings(new StringIndex());
            case WIDE -> new Wides(new StringIndex());
            case NULLABLE -> new Nullables(value, of(value));
            case ARRAY -> new Sequences(new StringIndex(), of(Types.elementOf(value)));
            case TUPLE ->
                new Tuples(((TupleType) value)
                        .elements().stream().map(KeyCodec::of).toList());
            case OBJECT -> new BoxedValues(new HashMap<>(), new ArrayList<>());
            case STATE -> throw new UnsupportedException("aggregate states as keys");
        };
    }

    /** Adds {@link #width()} arrays to {@code parts}, each with one long a row. */
    void encode(Column column, boolean adding, List<long[]> parts);

    Column decode(Iterator<long[]> parts, int rows);

    default int width() {
        return 1;
    }

    default long byteSize() {
        return 0;
    }

    record Longs() implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            parts.add(((LongColumn) column.flat()).values());
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            return new LongColumn(parts.next());
        }
    }

    record Doubles() implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            double[] values = ((DoubleColumn) column.flat()).values();
            long[] bits = new long[values.length];
            Arrays.setAll(bits, row -> Double.doubleToLongBits(values[row]));
            parts.add(bits);
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            return new DoubleColumn(Arrays.stream(parts.next())
                    .mapToDouble(Double::longBitsToDouble)
                    .toArray());
        }
    }

    record Strings(StringIndex index) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            parts.add(index.encode(column, adding));
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            return index.decode(parts.next());
        }

        @Override
        public long byteSize() {
            return index.byteSize();
        }
    }

    record BoxedValues(Map<Object, Integer> ids, List<Object> values) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            long[] codes = new long[column.size()];
            for (int row = 0; row < codes.length; row++) {
                Object value = Objects.requireNonNull(column.value(row));
                if (adding && ids.putIfAbsent(value, values.size()) == null) {
                    values.add(value);
                }
                codes[row] = ids.getOrDefault(value, -1);
            }
            parts.add(codes);
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            return new ObjectColumn(Arrays.stream(parts.next())
                    .mapToObj(id -> values.get((int) id))
                    .toArray());
        }
    }

    record Wides(StringIndex index) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            StringColumnBuilder bytes = new StringColumnBuilder();
            for (int row = 0; row < column.size(); row++) {
                bytes.appendBytes(Bytes.of(column.getWide(row).toByteArray()));
            }
            parts.add(index.encode(bytes.build(), adding));
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            StringColumn bytes = index.decode(parts.next());
            BigInteger[] values = new BigInteger[rows];
            Arrays.setAll(values, row -> new BigInteger(bytes.bytes(), bytes.start(row), bytes.length(row)));
            return new WideColumn(values);
        }

        @Override
        public long byteSize() {
            return index.byteSize();
        }
    }

    record Nullables(DataType inner, KeyCodec values) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            NullableColumn nullable = NullableColumn.wrap(column);
            long[] flags = new long[nullable.size()];
            int[] rows = new int[flags.length];
            boolean anyNull = false;
            for (int row = 0; row < flags.length; row++) {
                flags[row] = nullable.isNull(row) ? 1 : 0;
                rows[row] = nullable.isNull(row) ? -1 : row;
                anyNull |= nullable.isNull(row);
            }
            parts.add(flags);
            values.encode(
                    anyNull ? Columns.takeOrDefault(inner, nullable.values(), rows) : nullable.values(), adding, parts);
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            boolean[] nulls = Columns.truth(new LongColumn(parts.next()));
            return new NullableColumn(values.decode(parts, rows), nulls);
        }

        @Override
        public int width() {
            return 1 + values.width();
        }

        @Override
        public long byteSize() {
            return values.byteSize();
        }
    }

    record Tuples(List<KeyCodec> elements) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            TupleColumn tuples = (TupleColumn) column.flat();
            for (int i = 0; i < elements.size(); i++) {
                elements.get(i).encode(tuples.element(i), adding, parts);
            }
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            return new TupleColumn(
                    elements.stream()
                            .map(element -> element.decode(parts, rows))
                            .toList(),
                    rows);
        }

        @Override
        public int width() {
            return elements.stream().mapToInt(KeyCodec::width).sum();
        }

        @Override
        public long byteSize() {
            return elements.stream().mapToLong(KeyCodec::byteSize).sum();
        }
    }

    /** An array is the string of its elements' longs. */
    record Sequences(StringIndex index, KeyCodec element) implements KeyCodec {
        @Override
        public void encode(Column column, boolean adding, List<long[]> parts) {
            ArrayColumn arrays = (ArrayColumn) column.flat();
            List<long[]> elementParts = new ArrayList<>();
            element.encode(arrays.elements(), adding, elementParts);
            int stride = stride();
            ByteBuffer bytes = ByteBuffer.allocate(
                    Rows.checkedLength((long) stride * arrays.elements().size()));
            for (int part = 0; part < elementParts.size(); part++) {
                long[] values = elementParts.get(part);
                for (int position = 0; position < values.length; position++) {
                    bytes.putLong(position * stride + part * Long.BYTES, values[position]);
                }
            }
            int[] offsets = Arrays.stream(arrays.offsets())
                    .map(offset -> offset * stride)
                    .toArray();
            parts.add(index.encode(new StringColumn(bytes.array(), offsets), adding));
        }

        @Override
        public Column decode(Iterator<long[]> parts, int rows) {
            StringColumn strings = index.decode(parts.next());
            ByteBuffer bytes = ByteBuffer.wrap(strings.bytes());
            int stride = stride();
            int[] offsets = Arrays.stream(strings.offsets())
                    .map(offset -> offset / stride)
                    .toArray();
            Iterator<long[]> elementParts = IntStream.range(0, element.width())
                    .mapToObj(part -> IntStream.range(0, offsets[rows])
                            .mapToLong(position -> bytes.getLong(position * stride + part * Long.BYTES))
                            .toArray())
                    .iterator();
            return new ArrayColumn(element.decode(elementParts, offsets[rows]), offsets);
        }

        @Override
        public long byteSize() {
            return index.byteSize() + element.byteSize();
        }

        private int stride() {
            return Math.max(1, element.width() * Long.BYTES);
        }
    }
}
