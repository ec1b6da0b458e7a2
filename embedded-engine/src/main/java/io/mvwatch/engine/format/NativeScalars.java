package io.mvwatch.engine.format;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Decodes the Native columns of the types that have no parts. */
final class NativeScalars {
    private NativeScalars() {}

    static Column read(DataType type, BinaryInput input, int rows) {
        if (type == Types.STRING) {
            return strings(input, rows);
        }
        int width = Widths.of(type);
        Bytes stored = input.view((long) rows * width);
        if (type.layout() == Layout.LONG) {
            return longs(stored, width, Widths.isSigned(type));
        } else if (type.isFloat()) {
            return doubles(stored, width);
        }
        ValueCodec codec = ValueCodec.of(type);
        BinaryInput values = new BinaryInput(stored);
        ColumnBuilder output = ColumnBuilder.of(type);
        for (int row = 0; row < rows; row++) {
            output.appendValue(codec.read(values));
        }
        return output.build();
    }

    private static Column strings(BinaryInput input, int rows) {
        StringColumnBuilder output = new StringColumnBuilder();
        for (int row = 0; row < rows; row++) {
            output.appendBytes(input.view(input.readVariable()));
        }
        return output.build();
    }

    private static Column longs(Bytes stored, int width, boolean signed) {
        long[] values = new long[stored.length() / width];
        byte[] bytes = stored.array();
        int from = stored.from();
        long mask = signed ? -1 : -1L >>> (Long.SIZE - width * Byte.SIZE);
        switch (width) {
            case Long.BYTES ->
                ByteBuffer.wrap(bytes, from, stored.length())
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .get(values);
            case Integer.BYTES -> {
                for (int row = 0; row < values.length; row++) {
                    values[row] = LittleEndian.getInt(bytes, from + row * Integer.BYTES) & mask;
                }
            }
            case Short.BYTES -> {
                for (int row = 0; row < values.length; row++) {
                    values[row] = ((bytes[from + 2 * row + 1] << Byte.SIZE) | (bytes[from + 2 * row] & 0xFF)) & mask;
                }
            }
            default -> {
                for (int row = 0; row < values.length; row++) {
                    values[row] = bytes[from + row] & mask;
                }
            }
        }
        return new LongColumn(values);
    }

    private static Column doubles(Bytes stored, int width) {
        double[] values = new double[stored.length() / width];
        ByteBuffer bytes =
                ByteBuffer.wrap(stored.array(), stored.from(), stored.length()).order(ByteOrder.LITTLE_ENDIAN);
        if (width == Double.BYTES) {
            bytes.asDoubleBuffer().get(values);
        } else {
            Arrays.setAll(values, row -> bytes.getFloat());
        }
        return new DoubleColumn(values);
    }
}
