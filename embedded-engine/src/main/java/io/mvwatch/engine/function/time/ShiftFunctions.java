package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/** Adding units to a date or a time. Days and longer units keep the time of day across a change of offset. */
public final class ShiftFunctions {
    private static final int TEXT_SCALE = 3;

    private ShiftFunctions() {}

    public static void declare(Family family) {
        for (IntervalType unit : IntervalType.values()) {
            family.add("add" + unit.unit() + "s", call -> bind(call, unit, 1));
            family.add("subtract" + unit.unit() + "s", call -> bind(call, unit, -1));
        }
        family.add("addDate", call -> byInterval(call, "plus")).with(Trait.CASE_INSENSITIVE);
        family.add("subDate", call -> byInterval(call, "minus")).with(Trait.CASE_INSENSITIVE);
    }

    private static Bound byInterval(Call call, String operator) {
        call.requireCount(2);
        call.require(0, type -> !(type instanceof IntervalType));
        return call.bind(operator, call.type(0), call.type(1, IntervalType.class));
    }

    private static Bound bind(Call call, IntervalType unit, long sign) {
        DataType given = call.type(0);
        DataType amount = call.type(1);
        if (call.count() != 2
                || !(amount.isNativeInteger() || amount.isFloat())
                || !(given.isDate() || given.isDateTime() || given == Types.STRING)) {
            throw call.unsupported();
        }
        call.require(0, type -> !type.isDate() || Units.scale(unit) == 0);
        DataType type = resultType(given, unit);
        UnaryOperator<Column> widen = call.cast(given, type);
        UnaryOperator<Column> count = call.cast(amount, Types.INT64);
        TimeArgument time = new TimeArgument(
                type,
                Types.zoneName(type),
                Zone.of(type, call.environment().zone()),
                Units.powerOfTen(Scaled.scale(type)));
        LongBinaryOperator shift = shift(time, unit);
        long mask = type == Types.DATE ? Days.LAST_DATE : type instanceof DateTimeType ? Days.LAST_DATETIME : -1;
        Bound loop = Kernels.longsToLong(type, (value, units) -> {
            if (units < 0 && amount == Types.UINT64) {
                throw outOfRange();
            }
            return shift.applyAsLong(value, sign * units) & mask;
        });
        return new Bound(
                type, arguments -> loop.apply(widen.apply(arguments.column(0)), count.apply(arguments.encoded(1))));
    }

    private static DataType resultType(DataType given, IntervalType unit) {
        boolean clock = unit.compareTo(IntervalType.DAY) < 0;
        if (given == Types.STRING || (given == Types.DATE32 && clock)) {
            return new DateTime64Type(Math.max(TEXT_SCALE, Units.scale(unit)), null);
        } else if (given == Types.DATE && clock) {
            return Types.DATETIME;
        }
        return Units.scale(unit) > Scaled.scale(given)
                ? new DateTime64Type(Units.scale(unit), Types.zoneName(given))
                : given;
    }

    private static LongBinaryOperator shift(TimeArgument time, IntervalType unit) {
        long size = Units.size(unit);
        long ticks = size * time.ticksPerSecond() / Units.powerOfTen(Units.scale(unit));
        return switch (unit) {
            case NANOSECOND, MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
                (value, count) -> addExactly(value, count, ticks);
            case DAY, WEEK -> (value, count) -> onDay(time, value, addExactly(time.day(value), count, size));
            case MONTH, QUARTER, YEAR ->
                (value, count) -> {
                    long day = time.date(value)
                            .plusMonths(Days.clamp(addExactly(0, count, size), -1_000_000, 1_000_000))
                            .toEpochDay();
                    if (!time.isExtended() && (day < 0 || day > Days.LAST_DATE)) {
                        throw outOfRange();
                    }
                    return onDay(time, value, day);
                };
        };
    }

    /** The same time of day on another day. */
    private static long onDay(TimeArgument time, long value, long day) {
        if (day < Days.FIRST_DATE32 || day > Days.LAST_DATE32) {
            throw outOfRange();
        } else if (time.type().isDate()) {
            return day;
        }
        long seconds = time.zone().toInstant(day * Days.SECONDS + time.secondOfDay(value));
        return addExactly(Math.floorMod(value, time.ticksPerSecond()), seconds, time.ticksPerSecond());
    }

    private static long addExactly(long value, long count, long size) {
        try {
            return Math.addExact(value, Math.multiplyExact(count, size));
        } catch (ArithmeticException overflow) {
            throw outOfRange();
        }
    }

    private static UnsupportedException outOfRange() {
        return new UnsupportedException("date arithmetic that leaves the range of its type");
    }
}
