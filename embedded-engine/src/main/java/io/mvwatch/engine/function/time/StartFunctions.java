package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.EnumSet;
import java.util.function.UnaryOperator;

/** The functions that round a date or a time to the edge of a fixed period. */
public final class StartFunctions {
    private StartFunctions() {}

    public static void declare(Family family) {
        toDay(family, "toStartOfYear", date -> date.withDayOfYear(1));
        toDay(
                family,
                "toStartOfISOYear",
                date -> LocalDate.of(date.get(IsoFields.WEEK_BASED_YEAR), 1, 4).with(DayOfWeek.MONDAY));
        toDay(
                family,
                "toStartOfQuarter",
                date -> LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1));
        toDay(family, "toStartOfMonth", date -> date.withDayOfMonth(1));
        toDay(family, "toLastDayOfMonth", date -> date.withDayOfMonth(date.lengthOfMonth()))
                .alias("LAST_DAY")
                .with(Trait.CASE_INSENSITIVE);
        toDay(family, "toMonday", date -> date.with(DayOfWeek.MONDAY));
        family.add("toStartOfWeek", call -> weekEdge(call, 0));
        family.add("toLastDayOfWeek", call -> weekEdge(call, 6));
        family.add("toStartOfDay", call -> {
            TimeArgument time = TimeArgument.first(call, 1);
            return Kernels.longToLong(
                    new DateTimeType(time.zoneName()),
                    value -> Days.requireDateTime(time.zone().startOfDay(time.day(value))));
        });
        family.add("toStartOfHour", call -> toClock(call, IntervalType.HOUR, 1));
        family.add("toStartOfMinute", call -> toClock(call, IntervalType.MINUTE, 1));
        family.add("toStartOfFiveMinutes", call -> toClock(call, IntervalType.MINUTE, 5))
                .alias("toStartOfFiveMinute");
        family.add("toStartOfTenMinutes", call -> toClock(call, IntervalType.MINUTE, 10));
        family.add("toStartOfFifteenMinutes", call -> toClock(call, IntervalType.MINUTE, 15));
        family.add("timeSlot", call -> toClock(call, IntervalType.MINUTE, 30));
        for (IntervalType unit : EnumSet.range(IntervalType.NANOSECOND, IntervalType.SECOND)) {
            family.add("toStartOf" + unit.unit(), call -> toFraction(call, Units.scale(unit)));
        }
        family.add("toStartOfInterval", Buckets::toStartOfInterval);
        family.add("dateTrunc", Buckets::dateTrunc).alias("DATE_TRUNC").with(Trait.CASE_INSENSITIVE);
    }

    private static Declaration toDay(Family family, String name, UnaryOperator<LocalDate> edge) {
        return family.add(name, call -> {
            TimeArgument time = TimeArgument.first(call, 1);
            return Kernels.longToLong(Types.DATE, value -> {
                long day = time.day(value);
                long result = edge.apply(Days.date(day)).toEpochDay();
                return day < 0 && result >= day ? Days.requireWithin(day, 0, Days.LAST_DATE) : asDate(result);
            });
        });
    }

    private static Bound weekEdge(Call call, int daysIn) {
        TimeArgument time = TimeArgument.first(call, 2);
        int firstWeekday = PartFunctions.mode(call) % 2;
        return Kernels.longToLong(Types.DATE, value -> {
            long day = time.day(value);
            return asDate(day - (Days.weekday(day) - firstWeekday) % 7 + daysIn);
        });
    }

    private static long asDate(long day) {
        if (day > Days.LAST_DATE) {
            throw new UnsupportedException("rounding to a Date past 2149-06-06");
        }
        return Math.max(day, 0);
    }

    private static Bound toClock(Call call, IntervalType unit, int count) {
        return Buckets.bind(TimeArgument.clock(call), unit, count, false);
    }

    private static Bound toFraction(Call call, int places) {
        int scale = call.type(0, DateTime64Type.class).scale();
        TimeArgument time = TimeArgument.clock(call);
        long step = Units.powerOfTen(Math.max(0, scale - places));
        long factor = Units.powerOfTen(Math.max(0, places - scale));
        return Kernels.longToLong(
                new DateTime64Type(Math.max(scale, places), time.zoneName()),
                value -> (value - Math.floorMod(value, step)) * factor);
    }
}
