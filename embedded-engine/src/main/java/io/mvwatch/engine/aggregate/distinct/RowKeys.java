package io.mvwatch.engine.aggregate.distinct;

import com.google.common.collect.Streams;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.hash.CityHash;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.hash.SipHash;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The numbers by which ClickHouse's distinct counts tell rows apart. */
final class RowKeys {
    private RowKeys() {}

    /** Whether a lone argument stands for itself, where other arguments are hashed. */
    static boolean isOwnKey(List<DataType> types) {
        DataType type = types.get(0);
        return types.size() == 1
                && Widths.of(type) > 0
                && !isLoneString(types)
                && !(type instanceof DecimalType)
                && !(type instanceof DateTime64Type);
    }

    static boolean isLoneString(List<DataType> types) {
        return types.size() == 1 && (types.get(0).isString() || types.get(0) == Types.IPV6);
    }

    /** The stored bits of each value, as one or more longs a row. */
    static long[] words(DataType type, Column column) {
        int width = Widths.of(type);
        if (column instanceof LongColumn longs && (width == Long.BYTES || !Widths.isSigned(type))) {
            return longs.values();
        }
        int words = ExactKeys.words(width);
        long[] keys = new long[Rows.checkedLength((long) words * column.size())];
        MemoryImage image = new MemoryImage(type);
        for (int row = 0; row < column.size(); row++) {
            Bytes bytes = image.of(column, row);
            for (int word = 0; word < words; word++) {
                keys[row * words + word] =
                        LittleEndian.get(bytes.array(), bytes.from() + word * Long.BYTES, Math.min(width, Long.BYTES));
            }
        }
        return keys;
    }

    /** One long for each value: itself if it fits, else a hash of its words, of which ClickHouse reads at most three. */
    static long[] folded(DataType type, Column column) {
        if (column instanceof LongColumn longs) {
            return longs.values();
        }
        long[] keys = words(type, column);
        int words = ExactKeys.words(Widths.of(type));
        return words == 1
                ? keys
                : IntStream.range(0, column.size())
                        .mapToLong(row ->
                                IntegerHashes.mix64(Arrays.stream(keys, row * words, row * words + Math.min(3, words))
                                        .reduce(0, (left, right) -> left ^ right)))
                        .toArray();
    }

    /** One hash for each row of several columns, or of the elements of a lone tuple. */
    static long[] combined(List<DataType> types, List<Column> columns) {
        if (types.size() == 1 && types.get(0) instanceof TupleType tuple) {
            return combinedElements(tuple.elements(), ((TupleColumn) columns.get(0)).elements());
        }
        return combinedElements(types, columns);
    }

    private static long[] combinedElements(List<DataType> types, List<Column> columns) {
        long[] hashes = new long[columns.get(0).size()];
        if (!types.stream().allMatch(MemoryImage::exists)) {
            long[] wide = wide(types, columns);
            Arrays.setAll(hashes, row -> wide[2 * row]);
            return hashes;
        }
        for (int index = 0; index < types.size(); index++) {
            MemoryImage image = new MemoryImage(types.get(index));
            Column column = columns.get(index);
            for (int row = 0; row < hashes.length; row++) {
                long hash = CityHash.of(image.of(column, row));
                hashes[row] = index == 0 ? hash : CityHash.combine(hash, hashes[row]);
            }
        }
        return hashes;
    }

    /** Two longs for each row: the 128-bit SipHash of all its values. */
    static long[] wide(List<DataType> types, List<Column> columns) {
        List<ObjIntConsumer<BinaryOutput>> writers = IntStream.range(0, types.size())
                .mapToObj(index -> writer(types.get(index), columns.get(index)))
                .toList();
        BinaryOutput output = new BinaryOutput();
        return wide(columns.get(0).size(), row -> {
            writers.forEach(writer -> writer.accept(output, row));
            return output.drain();
        });
    }

    static long[] wide(int rows, IntFunction<Bytes> bytes) {
        long[] keys = new long[Rows.checkedLength(2L * rows)];
        for (int row = 0; row < rows; row++) {
            SipHash hash = new SipHash(bytes.apply(row));
            keys[2 * row] = hash.low();
            keys[2 * row + 1] = hash.high();
        }
        return keys;
    }

    private static ObjIntConsumer<BinaryOutput> writer(DataType type, Column column) {
        if (column instanceof NullableColumn nullable) {
            ObjIntConsumer<BinaryOutput> values = writer(type.unwrapped(), nullable.values());
            return (output, row) -> {
                output.writeFlag(nullable.isNull(row));
                if (!nullable.isNull(row)) {
                    values.accept(output, row);
                }
            };
        } else if (column instanceof ArrayColumn arrays) {
            ObjIntConsumer<BinaryOutput> elements = writer(Types.elementOf(type), arrays.elements());
            return (output, row) -> {
                output.write(arrays.length(row), Long.BYTES);
                IntStream.range(arrays.start(row), arrays.end(row))
                        .forEach(position -> elements.accept(output, position));
            };
        } else if (column instanceof TupleColumn tuples) {
            List<ObjIntConsumer<BinaryOutput>> elements = Streams.zip(
                            ((TupleType) type).elements().stream(), tuples.elements().stream(), RowKeys::writer)
                    .toList();
            return (output, row) -> elements.forEach(element -> element.accept(output, row));
        } else if (type == Types.STRING) {
            return (output, row) -> {
                output.write(column.getBytes(row).length() + 1L, Long.BYTES);
                output.writeBytes(column.getBytes(row));
                output.write(0, 1);
            };
        }
        ValueCodec codec = ValueCodec.of(type);
        return (output, row) -> codec.write(column.value(row), output);
    }
}
