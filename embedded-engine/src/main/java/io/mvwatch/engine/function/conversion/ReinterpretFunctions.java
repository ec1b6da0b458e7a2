package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions that read a value's bytes, lowest first, as another type. */
public final class ReinterpretFunctions {
    private static final int UUID_HALF = 8;

    private ReinterpretFunctions() {}

    public static void declare(Family family) {
        Stream.<DataType>concat(
                        Stream.of(IntegerType.values()),
                        Stream.of(Types.FLOAT32, Types.FLOAT64, Types.DATE, Types.DATETIME, Types.UUID, Types.STRING))
                .filter(type -> type != Types.BOOL)
                .forEach(type -> family.add("reinterpretAs" + type, call -> reinterpret(call, 1, type)));
        family.add(
                "reinterpretAsFixedString",
                call -> reinterpret(call, 1, new FixedStringType(width(call, call.type(0)))));
        family.add("reinterpret", call -> reinterpret(call, 2, TypeResolver.parse(call.constantString(1))));
    }

    private static Bound reinterpret(Call call, int count, DataType to) {
        call.requireCount(count);
        DataType from = call.type(0);
        if (from.equals(to)) {
            return Kernels.reinterpret(to);
        }
        int fromWidth = from == Types.STRING ? 0 : width(call, from);
        int toWidth = to == Types.STRING ? 0 : width(call, to);
        if (to instanceof FixedStringType && fromWidth != toWidth) {
            throw call.unsupported();
        }
        UnaryOperator<Column> map = ColumnMaps.rows(to, (column, row) -> {
            byte[] bytes = bytesOf(from, fromWidth, column, row);
            return to == Types.STRING ? Padding.strip(Bytes.of(bytes)) : valueOf(to, Arrays.copyOf(bytes, toWidth));
        });
        return new Bound(to, arguments -> map.apply(arguments.column(0)));
    }

    private static int width(Call call, DataType type) {
        if (type instanceof IntegerType integer) {
            return integer.bits() / Byte.SIZE;
        } else if (type instanceof FloatType floating) {
            return floating.bits() / Byte.SIZE;
        } else if (type instanceof FixedStringType fixed) {
            return fixed.length();
        } else if (type == Types.UUID) {
            return 2 * UUID_HALF;
        } else if (type == Types.DATE || type instanceof DateTimeType) {
            return type == Types.DATE ? Short.BYTES : Integer.BYTES;
        } else if (type instanceof DateTime64Type) {
            return Long.BYTES;
        }
        throw call.unsupported();
    }

    private static byte[] bytesOf(DataType type, int width, Column column, int row) {
        if (type.layout() == Layout.BYTES) {
            return type == Types.UUID
                    ? reverseHalves(column.getBytes(row).toArray())
                    : column.getBytes(row).toArray();
        }
        BigInteger bits = !type.isFloat()
                ? Numbers.wide(type, column, row)
                : BigInteger.valueOf(
                        type == Types.FLOAT32
                                ? Float.floatToRawIntBits((float) column.getDouble(row))
                                : Double.doubleToRawLongBits(column.getDouble(row)));
        byte[] bytes = new byte[width];
        for (int index = 0; index < width; index++) {
            bytes[index] = bits.shiftRight(index * Byte.SIZE).byteValue();
        }
        return bytes;
    }

    private static Object valueOf(DataType type, byte[] bytes) {
        if (type.layout() == Layout.BYTES) {
            return Bytes.of(type == Types.UUID ? reverseHalves(bytes) : bytes);
        }
        byte[] highestFirst = new byte[bytes.length];
        for (int index = 0; index < bytes.length; index++) {
            highestFirst[index] = bytes[bytes.length - 1 - index];
        }
        BigInteger bits = new BigInteger(1, highestFirst);
        if (type.isFloat()) {
            return type == Types.FLOAT32
                    ? (double) Float.intBitsToFloat(bits.intValue())
                    : Double.longBitsToDouble(bits.longValue());
        }
        return Scaled.stored(type, type instanceof IntegerType integer ? integer.wrap(bits) : bits);
    }

    /** ClickHouse holds a UUID as two 64-bit numbers. */
    private static byte[] reverseHalves(byte[] uuid) {
        ByteBuffer halves = ByteBuffer.wrap(uuid);
        return ByteBuffer.allocate(uuid.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(halves.getLong())
                .putLong(halves.getLong())
                .array();
    }
}
