package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.FloatText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions to Date, Date32, DateTime and DateTime64 from each other and from numbers. */
public final class TimeCasts {
    private TimeCasts() {}

    /** A DateTime or DateTime64 type with another time zone; any other type as it is. */
    public static DataType inZone(DataType type, @Nullable String zone) {
        if (type instanceof DateTime64Type precise) {
            return new DateTime64Type(precise.scale(), zone);
        }
        return type instanceof DateTimeType ? new DateTimeType(zone) : type;
    }

    static UnaryOperator<Column> between(DataType from, DataType to, ZoneId session) {
        if (from.isDate()) {
            return fromDate(from, to, Zone.of(to, session));
        } else if (from.isDateTime()) {
            return fromTime(from, to, Zone.of(from, session));
        } else if (to instanceof DateTime64Type precise && from instanceof DecimalType) {
            return NumberCasts.toDecimal(from, ticksOf(precise));
        } else if (!from.isNativeInteger() && !from.isFloat()) {
            throw ScalarCasts.unsupported(from, to);
        } else if (to instanceof DateTime64Type precise && from.isFloat()) {
            if (from == Types.FLOAT32) {
                throw ScalarCasts.unsupported(from, to);
            }
            return fromFloat(from, precise);
        }
        LongUnaryOperator conversion = fromWholeNumber(to, Zone.of(session));
        if (from.isFloat()) {
            return ColumnMaps.rows(
                    to,
                    (column, row) -> conversion.applyAsLong(Days.requireWithin(
                            (long) finite(column.getDouble(row), to), Long.MIN_VALUE + 1, Long.MAX_VALUE - 1)));
        }
        return ColumnMaps.longs(
                from == Types.UINT64
                        ? value -> conversion.applyAsLong(Days.requireWithin(value, 0, Long.MAX_VALUE))
                        : conversion);
    }

    private static double finite(double value, DataType to) {
        if (!Double.isFinite(value)) {
            throw new UnsupportedException("converting " + FloatText.format(value, Types.FLOAT64) + " to " + to);
        }
        return value;
    }

    /** A small number counts days and a large one seconds. */
    private static LongUnaryOperator fromWholeNumber(DataType to, Zone zone) {
        if (to == Types.DATE) {
            return value ->
                    value <= Days.LAST_DATE ? Math.max(value, 0) : zone.dayOf(Math.min(value, Days.LAST_DATETIME));
        } else if (to == Types.DATE32) {
            return value -> value <= Days.LAST_DATE32
                    ? Math.max(value, Days.FIRST_DATE32)
                    : Math.min(zone.dayOf(Math.min(value, Days.LAST_SECOND)), Days.LAST_DATE32);
        } else if (to instanceof DateTime64Type precise) {
            long ticksPerSecond = precise.ticksPerSecond();
            long most = Math.min(Days.LAST_SECOND, Long.MAX_VALUE / ticksPerSecond);
            long least = Math.max(Days.FIRST_SECOND, Long.MIN_VALUE / ticksPerSecond);
            return value -> Days.clamp(value, least, most) * ticksPerSecond;
        }
        return value -> Days.clamp(value, 0, Days.LAST_DATETIME);
    }

    private static UnaryOperator<Column> fromFloat(DataType from, DateTime64Type to) {
        UnaryOperator<Column> scaling = NumberCasts.toDecimal(Types.FLOAT64, ticksOf(to));
        return column -> scaling.apply(new DoubleColumn(Arrays.stream(Numbers.doubles(from, column))
                .map(value -> withinRange(finite(value, to), to))
                .toArray()));
    }

    private static double withinRange(double seconds, DateTime64Type to) {
        long most = Math.min(Days.LAST_SECOND, Long.MAX_VALUE / to.ticksPerSecond()) - 1;
        Days.requireWithin((long) seconds, Math.max(Days.FIRST_SECOND, -most), most);
        return seconds;
    }

    private static UnaryOperator<Column> fromDate(DataType from, DataType to, Zone zone) {
        if (to.isDate()) {
            return from == Types.DATE ? UnaryOperator.identity() : ColumnMaps.longs(Types.UINT16::wrap);
        }
        LongUnaryOperator fromSeconds =
                to instanceof DateTime64Type precise ? scaling(precise.ticksPerSecond(), to) : Days::requireDateTime;
        long least = from == Types.DATE ? 0 : Long.MIN_VALUE;
        return ColumnMaps.longs(
                day -> fromSeconds.applyAsLong(Days.requireWithin(zone.startOfDay(day), least, Long.MAX_VALUE)));
    }

    private static UnaryOperator<Column> fromTime(DataType from, DataType to, Zone zone) {
        long ticksPerSecond = from instanceof DateTime64Type precise ? precise.ticksPerSecond() : 1;
        if (to instanceof DateTime64Type precise) {
            long wanted = precise.ticksPerSecond();
            long divisor = ticksPerSecond / wanted;
            return divisor == 1
                    ? UnaryOperator.identity()
                    : ColumnMaps.longs(divisor > 1 ? ticks -> ticks / divisor : scaling(wanted / ticksPerSecond, to));
        } else if (to == Types.DATE32) {
            return ColumnMaps.longs(ticks -> zone.dayOf(Math.floorDiv(ticks, ticksPerSecond)));
        } else if (from instanceof DateTimeType) {
            return to == Types.DATE
                    ? ColumnMaps.longs(seconds -> Math.max(zone.dayOf(seconds), 0))
                    : UnaryOperator.identity();
        }
        return ColumnMaps.longs(
                to == Types.DATE
                        ? ticks -> Types.UINT16.wrap(
                                zone.dayOf(Days.requireWithin(ticks, 0, Long.MAX_VALUE) / ticksPerSecond))
                        : ticks -> Types.UINT32.wrap(Math.floorDiv(ticks, ticksPerSecond)));
    }

    private static LongUnaryOperator scaling(long factor, DataType to) {
        long limit = Long.MAX_VALUE / factor;
        return value -> {
            if (value > limit || value < -limit) {
                throw new UnsupportedException("a time past the range of " + to);
            }
            return value * factor;
        };
    }

    private static DecimalType ticksOf(DateTime64Type type) {
        return DecimalType.ofBits(Long.SIZE, type.scale());
    }
}
