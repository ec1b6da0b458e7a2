package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Values held as a whole number and a count of decimal places: integers, decimals and DateTime64. */
public final class Scaled {
    private Scaled() {}

    public static boolean isFixedPoint(DataType type) {
        return type instanceof DecimalType || type instanceof DateTime64Type;
    }

    public static int scale(DataType type) {
        return type instanceof DecimalType decimal
                ? decimal.scale()
                : type instanceof DateTime64Type time ? time.scale() : 0;
    }

    /** The exact value of a row; a float must be finite. */
    public static BigDecimal exact(DataType type, Column column, int row) {
        return type.isFloat()
                ? new BigDecimal(column.getDouble(row))
                : new BigDecimal(Numbers.wide(type, column, row), scale(type));
    }

    /** A whole number in the form of {@code Column.value} for this type. */
    public static Object stored(DataType type, BigInteger value) {
        return type.layout() == Layout.WIDE ? value : (Object) value.longValue();
    }

    /** As {@link #stored}, for a decimal that must fit the width in which ClickHouse holds it. */
    public static Object checked(DecimalType type, BigInteger unscaled) {
        if (unscaled.bitLength() >= type.bits()) {
            throw overflow(type);
        }
        return stored(type, unscaled);
    }

    public static ExecutionException overflow(DataType type) {
        return new ExecutionException("Decimal overflow: the result does not fit " + type);
    }
}
