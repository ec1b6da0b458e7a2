package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.Arrays;

/** Reads any numeric column as doubles or exact integers. */
public final class Numbers {
    private static final BigInteger TWO_TO_THE_64 = BigInteger.ONE.shiftLeft(Long.SIZE);

    private Numbers() {}

    /** The nearest double to the bits of a UInt64. */
    public static double unsignedToDouble(long bits) {
        return bits >= 0 ? (double) bits : (double) ((bits >>> 1) | (bits & 1)) * 2;
    }

    /** The value of the bits of a UInt64. */
    public static BigInteger unsignedToWide(long bits) {
        return bits >= 0 ? BigInteger.valueOf(bits) : BigInteger.valueOf(bits).add(TWO_TO_THE_64);
    }

    /** One row of an integer column exactly; of a decimal, its digits without the point. */
    public static BigInteger wide(DataType type, Column column, int row) {
        DataType value = type.unwrapped();
        if (value.layout() == Layout.WIDE) {
            return column.getWide(row);
        }
        return value == Types.UINT64 ? unsignedToWide(column.getLong(row)) : BigInteger.valueOf(column.getLong(row));
    }

    /** Every row as a double, decimals and DateTime64 scaled. NULL rows hold any value. */
    public static double[] doubles(DataType type, Column column) {
        DataType value = type.unwrapped();
        Column flat = column.withoutNulls();
        if (flat instanceof DoubleColumn doubles) {
            return doubles.values();
        }
        double[] result = new double[flat.size()];
        if (flat instanceof LongColumn longs) {
            long[] values = longs.values();
            boolean unsigned = value == Types.UINT64;
            for (int row = 0; row < result.length; row++) {
                result[row] = unsigned ? unsignedToDouble(values[row]) : (double) values[row];
            }
        } else {
            Arrays.setAll(result, row -> flat.getWide(row).doubleValue());
        }
        int scale = value instanceof DecimalType decimal
                ? decimal.scale()
                : value instanceof DateTime64Type time ? time.scale() : 0;
        if (scale > 0) {
            double divisor = BigInteger.TEN.pow(scale).doubleValue();
            Arrays.setAll(result, row -> result[row] / divisor);
        }
        return result;
    }
}
