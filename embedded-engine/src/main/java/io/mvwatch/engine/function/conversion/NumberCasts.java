package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.FloatText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Conversions to integers, floats and decimals from whatever is held as a number. */
final class NumberCasts {
    private NumberCasts() {}

    static UnaryOperator<Column> between(DataType from, DataType to) {
        if (from instanceof IntervalType && !to.isInteger() && !to.isFloat()) {
            throw ScalarCasts.unsupported(from, to);
        } else if (to == Types.BOOL) {
            return ColumnMaps.rows(
                    to,
                    (column, row) -> (from.isFloat()
                                    ? column.getDouble(row) == 0
                                    : Numbers.wide(from, column, row).signum() == 0)
                            ? 0L
                            : 1L);
        } else if (to instanceof IntegerType integer) {
            return toInteger(from, integer);
        } else if (to instanceof FloatType floating) {
            return toFloat(from, floating);
        } else if (to instanceof DecimalType decimal && (from.isNumber() || from.isDateTime())) {
            return toDecimal(from, decimal);
        }
        throw ScalarCasts.unsupported(from, to);
    }

    private static UnaryOperator<Column> toInteger(DataType from, IntegerType to) {
        if (from.isFloat()) {
            return ColumnMaps.rows(to, (column, row) -> truncate(column.getDouble(row), to));
        } else if (Scaled.isFixedPoint(from)) {
            return ColumnMaps.rows(
                    to,
                    (column, row) ->
                            wholePart(from, Scaled.exact(from, column, row).toBigInteger(), to));
        } else if (from.layout() == Layout.WIDE || to.layout() == Layout.WIDE) {
            return ColumnMaps.rows(to, (column, row) -> Scaled.stored(to, to.wrap(Numbers.wide(from, column, row))));
        }
        boolean holdsAll =
                from instanceof IntegerType source && source.bits() < to.bits() && (to.signed() || !source.signed());
        return holdsAll || to.bits() == Long.SIZE ? UnaryOperator.identity() : ColumnMaps.longs(to::wrap);
    }

    private static Object wholePart(DataType from, BigInteger whole, IntegerType to) {
        if (!to.wrap(whole).equals(whole)) {
            int bits = from instanceof DecimalType decimal ? decimal.bits() : Long.SIZE;
            if (to.bits() < bits || whole.signum() < 0) {
                throw Scaled.overflow(to);
            }
        }
        return Scaled.stored(to, whole);
    }

    /** Past the range of the processor's own conversion the result depends on the processor. */
    private static Object truncate(double value, IntegerType to) {
        if (!Double.isFinite(value)) {
            throw new ExecutionException("Cannot convert " + FloatText.format(value, Types.FLOAT64) + " to " + to);
        }
        if (to == Types.UINT64 && value >= 0x1p63 && value < 0x1p64) {
            return new BigDecimal(value).longValue();
        }
        double limit = to.bits() <= Integer.SIZE && to != Types.UINT32 ? 0x1p31 : 0x1p63;
        if (value >= limit || value < -limit) {
            throw new UnsupportedException("converting the out-of-range float " + value + " to " + to);
        }
        return to.layout() == Layout.WIDE ? to.wrap(BigInteger.valueOf((long) value)) : (Object) to.wrap((long) value);
    }

    private static UnaryOperator<Column> toFloat(DataType from, FloatType to) {
        if (to == Types.FLOAT64) {
            return column -> new DoubleColumn(Numbers.doubles(from, column));
        } else if (from == Types.INT64 || from == Types.UINT64) {
            // Going through a double would round twice.
            return ColumnMaps.rows(to, (column, row) ->
                    (double) Numbers.wide(from, column, row).floatValue());
        }
        return column -> new DoubleColumn(
                Arrays.stream(Numbers.doubles(from, column)).map(to::round).toArray());
    }

    static UnaryOperator<Column> toDecimal(DataType from, DecimalType to) {
        if (from instanceof FloatType floating) {
            double multiplier = floating.round(BigInteger.TEN.pow(to.scale()).doubleValue());
            return ColumnMaps.rows(to, (column, row) -> {
                double scaled = floating.round(column.getDouble(row) * multiplier);
                if (!Double.isFinite(scaled)) {
                    throw Scaled.overflow(to);
                } else if (to.layout() == Layout.WIDE && Math.abs(scaled) >= 0x1p64) {
                    throw new UnsupportedException("converting the float " + column.getDouble(row) + " to " + to
                            + ", where ClickHouse makes up digits");
                }
                return Scaled.checked(to, new BigDecimal(scaled).toBigInteger());
            });
        } else if (from instanceof DecimalType source
                && source.scale() == to.scale()
                && source.bits() <= to.bits()
                && from.layout() == to.layout()) {
            return UnaryOperator.identity();
        }
        return ColumnMaps.rows(
                to,
                (column, row) -> Scaled.checked(
                        to,
                        Scaled.exact(from, column, row)
                                .setScale(to.scale(), RoundingMode.DOWN)
                                .unscaledValue()));
    }
}
