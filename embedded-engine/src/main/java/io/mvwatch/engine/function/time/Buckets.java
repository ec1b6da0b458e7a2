package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.function.operator.ConstantDivisor;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.time.LocalDate;
import java.util.function.LongUnaryOperator;

/** Rounding down to a multiple of a unit. Each unit has its own origin, as in ClickHouse. */
final class Buckets {
    private static final long FIRST_MONDAY = 4;
    private static final int ORIGIN_YEAR = 1900;

    private Buckets() {}

    static Bound toStartOfInterval(Call call) {
        if (call.count() > 3 || (call.count() == 3 && !call.type(2).isString())) {
            throw new UnsupportedException("toStartOfInterval with an origin");
        }
        IntervalType unit = call.type(1, IntervalType.class);
        if (call.constantLong(1) <= 0) {
            throw call.refuse("needs a positive interval");
        } else if (call.constantLong(1) > Integer.MAX_VALUE) {
            throw call.unsupported();
        }
        return bind(checked(call, 0, unit), unit, call.constantLong(1), false);
    }

    static Bound dateTrunc(Call call) {
        IntervalType unit = Units.named(call, 0, false);
        TimeArgument time = checked(call, 1, unit);
        Bound bucket = bind(time, unit, 1, time.isExtended());
        return new Bound(bucket.type(), arguments -> bucket.apply(arguments.column(1)));
    }

    private static TimeArgument checked(Call call, int index, IntervalType unit) {
        if (unit.compareTo(IntervalType.DAY) < 0) {
            call.require(index, type -> Units.scale(unit) > 0 ? type instanceof DateTime64Type : !type.isDate());
        }
        return TimeArgument.of(call, index, 2);
    }

    /** {@code extended} asks for Date32 and DateTime64 instead of Date and DateTime. */
    static Bound bind(TimeArgument time, IntervalType unit, long count, boolean extended) {
        long size = count * Units.size(unit);
        DataType timeType = extended ? new DateTime64Type(0, time.zoneName()) : new DateTimeType(time.zoneName());
        DataType dateType = extended ? Types.DATE32 : Types.DATE;
        return switch (unit) {
            case NANOSECOND, MICROSECOND, MILLISECOND -> fraction(time, Units.scale(unit), count);
            case SECOND, MINUTE, HOUR -> clock(time, timeType, unit, size);
            case DAY -> narrowed(time, timeType, value -> time.zone().startOfDay(floor(time.day(value), size)));
            case WEEK ->
                narrowed(
                        time,
                        dateType,
                        value -> FIRST_MONDAY
                                + floor(
                                        count == 1
                                                ? time.day(value) - FIRST_MONDAY
                                                : sinceEpoch(time.day(value) - FIRST_MONDAY),
                                        size));
            case MONTH, QUARTER ->
                narrowed(time, dateType, value -> {
                    LocalDate date = time.date(value);
                    long months = floor((date.getYear() - ORIGIN_YEAR) * 12L + date.getMonthValue() - 1, size);
                    return LocalDate.of(ORIGIN_YEAR, 1, 1).plusMonths(months).toEpochDay();
                });
            case YEAR ->
                narrowed(
                        time,
                        dateType,
                        value -> Days.of((int) floor(time.date(value).getYear(), count), 1, 1));
        };
    }

    private static Bound clock(TimeArgument time, DataType type, IntervalType unit, long size) {
        Zone zone = time.zone();
        boolean fromEpoch = unit == IntervalType.HOUR
                ? size == 3600 && zone.isAlignedTo(3600)
                : size == 1 || zone.isAlignedTo(size % 60 == 0 ? 60 : 3600);
        if (fromEpoch) {
            return fromEpoch(time, type, size);
        } else if (unit == IntervalType.HOUR) {
            return narrowed(time, type, value -> {
                long seconds = sinceEpoch(time.seconds(value));
                long back = zone.secondOfDay(seconds) % size;
                if (zone.offsetAt(seconds - back) != zone.offsetAt(seconds)
                        || (size > 3600
                                && zone.offsetAt(zone.startOfDay(zone.dayOf(seconds)) - 1) != zone.offsetAt(seconds))) {
                    return onDayOfChange(zone, seconds, size);
                }
                return seconds - back;
            });
        }
        return narrowed(time, type, value -> {
            long midnight = zone.startOfDay(time.day(value));
            return midnight + floor(sinceEpoch(time.seconds(value)) - midnight, size);
        });
    }

    /** Hours count from midnight by the clock. */
    private static long onDayOfChange(Zone zone, long seconds, long size) {
        long local = zone.toLocal(seconds) - zone.secondOfDay(seconds) % size;
        long start = zone.toInstant(local);
        if (zone.toLocal(start) != local || zone.toLocal(start + 3600) == local) {
            throw new UnsupportedException("rounding to an hour that the clocks skipped or repeated");
        }
        return start;
    }

    /** The usual case, which needs no calendar. */
    private static Bound fromEpoch(TimeArgument time, DataType type, long size) {
        long step = size * time.ticksPerSecond();
        if (step == 1) {
            return narrowed(time, type, value -> value);
        }
        ConstantDivisor divisor = new ConstantDivisor(step, false);
        long mask = type instanceof DateTimeType ? Days.LAST_DATETIME : -1;
        return new Bound(type, arguments -> {
            long[] values = arguments.longs(0);
            long[] results = new long[values.length];
            // Times mostly come in order, and so fall into the bucket of the row before.
            long first = 0;
            long start = 0;
            for (int row = 0; row < results.length; row++) {
                if (values[row] < first || values[row] - first >= step) {
                    long bucket = divisor.divide(sinceEpoch(values[row]));
                    first = bucket * step;
                    start = (bucket * size) & mask;
                }
                results[row] = start;
            }
            return new LongColumn(results);
        });
    }

    private static Bound fraction(TimeArgument time, int places, long count) {
        int scale = Scaled.scale(time.type());
        long factor = Units.powerOfTen(Math.max(0, places - scale));
        long divisor = Units.powerOfTen(Math.max(0, scale - places));
        return Kernels.longToLong(
                new DateTime64Type(places, time.zoneName()),
                value -> floor(sinceEpoch(value) * factor / divisor, count));
    }

    private static Bound narrowed(TimeArgument time, DataType type, LongUnaryOperator start) {
        if (type == Types.DATE) {
            long least = time.isExtended() ? Long.MIN_VALUE : 0;
            return Kernels.longToLong(
                    type, value -> Days.requireWithin(Math.max(least, start.applyAsLong(value)), 0, Days.LAST_DATE));
        }
        return Kernels.longToLong(
                type,
                value -> type instanceof DateTimeType
                        ? Days.requireDateTime(start.applyAsLong(value))
                        : start.applyAsLong(time.requireWholeBefore1970(value)));
    }

    /** Before 1970 ClickHouse rounds some units down and others up. */
    private static long sinceEpoch(long value) {
        if (value < 0) {
            throw new UnsupportedException("rounding a time before 1970 to an interval");
        }
        return value;
    }

    private static long floor(long value, long size) {
        return value - Math.floorMod(value, size);
    }
}
