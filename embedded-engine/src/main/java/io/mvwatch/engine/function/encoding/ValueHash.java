package io.mvwatch.engine.function.encoding;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;

/**
 * A hash of any number of values of any types. Tuples count as their elements, and an array as its length and elements.
 *
 * @param mixesNumbers whether a number of up to 64 bits goes through intHash64, and not through {@code ofBytes}
 */
record ValueHash(IntegerType result, ToLongFunction<Bytes> ofBytes, LongBinaryOperator combine, boolean mixesNumbers) {
    /** A hash that combines two hashes by hashing their bytes. */
    static ValueHash chaining(ToLongFunction<Bytes> ofBytes) {
        return new ValueHash(
                Types.UINT64,
                ofBytes,
                (first, second) -> ofBytes.applyAsLong(Bytes.of(ByteBuffer.allocate(2 * Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(first)
                        .putLong(second)
                        .array())),
                false);
    }

    Bound bind(Call call) {
        if (call.count() == 0 || !call.types().stream().allMatch(ValueHash::isHashable)) {
            throw call.unsupported();
        }
        return new Bound(result, arguments -> {
            long[] hashes = new long[arguments.rows()];
            for (int index = 0; index < arguments.count(); index++) {
                add(call.type(index), arguments.column(index), hashes, index == 0);
            }
            return new LongColumn(hashes);
        });
    }

    private static boolean isHashable(DataType type) {
        if (type instanceof TupleType tuple) {
            return !tuple.elements().isEmpty() && tuple.elements().stream().allMatch(ValueHash::isHashable);
        }
        return type.layout() == Layout.ARRAY
                ? isHashable(Types.elementOf(type))
                : MemoryImage.exists(type) && !(type instanceof IntervalType);
    }

    private void add(DataType type, Column column, long[] hashes, boolean first) {
        if (column instanceof TupleColumn tuples) {
            List<DataType> elements = ((TupleType) type).elements();
            for (int index = 0; index < elements.size(); index++) {
                add(elements.get(index), tuples.element(index), hashes, first && index == 0);
            }
            return;
        }
        IntToLongFunction hash =
                column instanceof ArrayColumn arrays ? row -> ofNumber(arrays.length(row)) : ofScalars(type, column);
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = first ? hash.applyAsLong(row) : combine.applyAsLong(hashes[row], hash.applyAsLong(row));
        }
        if (column instanceof ArrayColumn arrays) {
            long[] elements = new long[arrays.elements().size()];
            add(Types.elementOf(type), arrays.elements(), elements, true);
            int[] owners = arrays.ownerRows();
            for (int position = 0; position < owners.length; position++) {
                hashes[owners[position]] = combine.applyAsLong(hashes[owners[position]], elements[position]);
            }
        }
    }

    private IntToLongFunction ofScalars(DataType type, Column column) {
        int width = Widths.of(type);
        boolean mixed = mixesNumbers && !(type instanceof DecimalType) && !(type instanceof DateTime64Type);
        if (mixed && column instanceof LongColumn longs) {
            long mask = -1L >>> (Long.SIZE - width * Byte.SIZE);
            return row -> ofNumber(longs.getLong(row) & mask);
        }
        MemoryImage image = new MemoryImage(type);
        if (mixed && type.isFloat()) {
            return row -> ofNumber(new BinaryInput(image.of(column, row)).readUnsigned(width));
        }
        return row -> ofBytes.applyAsLong(image.of(column, row));
    }

    private long ofNumber(long bits) {
        return result == Types.UINT32 ? IntegerHashes.salted32(bits) : IntegerHashes.salted64(bits);
    }
}
