package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.WeekFields;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/** The functions that give one number of a date or a time. */
public final class PartFunctions {
    /** For each mode of toWeek, how many days of the new year its first week must have. */
    private static final int[] DAYS_IN_FIRST_WEEK = {7, 4, 7, 4, 4, 7, 4, 7, 1, 1};

    private PartFunctions() {}

    public static void declare(Family family) {
        ofDate(family, "toYear", Types.UINT16, LocalDate::getYear, "YEAR");
        ofDate(family, "toQuarter", Types.UINT8, date -> (date.getMonthValue() + 2) / 3, "QUARTER");
        ofDate(family, "toMonth", Types.UINT8, LocalDate::getMonthValue, "MONTH");
        ofDate(family, "toDayOfYear", Types.UINT16, PartFunctions::dayOfYear, "DAYOFYEAR");
        ofDate(family, "toDayOfMonth", Types.UINT8, LocalDate::getDayOfMonth, "DAY", "DAYOFMONTH");
        ofDate(family, "toISOYear", Types.UINT16, date -> date.get(IsoFields.WEEK_BASED_YEAR));
        ofDate(family, "toISOWeek", Types.UINT8, date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        ofDate(family, "toYYYYMM", Types.UINT32, date -> digits(date) / 100);
        ofDate(family, "toYYYYMMDD", Types.UINT32, PartFunctions::digits);
        family.add("toDaysSinceYearZero", call -> {
                    call.requireCount(1);
                    if (!call.type(0).isDate()) {
                        throw call.unsupported();
                    }
                    return Kernels.longToLong(Types.UINT32, day -> day - Days.FIRST);
                })
                .alias("TO_DAYS")
                .with(Trait.CASE_INSENSITIVE);
        ofClock(family, "toHour", second -> second / 3600, "HOUR");
        ofClock(family, "toMinute", second -> second / 60 % 60, "MINUTE");
        ofClock(family, "toSecond", second -> second % 60, "SECOND");
        family.add("toMillisecond", call -> {
                    TimeArgument time = TimeArgument.clock(call);
                    return Kernels.longToLong(Types.UINT16, value -> time.nanosecond(value) / 1_000_000);
                })
                .alias("MILLISECOND");
        family.add("toYYYYMMDDhhmmss", call -> {
            TimeArgument time = TimeArgument.first(call, 1);
            return Kernels.longToLong(Types.UINT64, value -> {
                LocalDateTime local = time.local(value);
                return digits(local.toLocalDate()) * 1_000_000
                        + local.getHour() * 10_000L
                        + local.getMinute() * 100L
                        + local.getSecond();
            });
        });
        family.add("timezoneOffset", call -> {
                    TimeArgument time = TimeArgument.clock(call);
                    return Kernels.longToLong(Types.INT32, value -> time.zone().offsetAt(time.seconds(value)));
                })
                .alias("timeZoneOffset");
        family.add("toDayOfWeek", PartFunctions::dayOfWeek).alias("DAYOFWEEK").with(Trait.CASE_INSENSITIVE);
        family.add("toWeek", call -> week(call, false)).alias("week").with(Trait.CASE_INSENSITIVE);
        family.add("toYearWeek", call -> week(call, true)).alias("yearweek").with(Trait.CASE_INSENSITIVE);
    }

    /** The optional second argument of the week functions. */
    static int mode(Call call) {
        if (call.count() < 2) {
            return 0;
        }
        call.require(1, DataType::isNativeInteger);
        if (call.constantLong(1) < 0 || call.constantLong(1) >= DAYS_IN_FIRST_WEEK.length) {
            throw new UnsupportedException("the mode " + call.constantLong(1) + " of " + call.name());
        }
        return (int) call.constantLong(1);
    }

    /** ClickHouse's table of days ends one day early. */
    static int dayOfYear(LocalDate date) {
        Days.requireWithin(date.toEpochDay(), Days.FIRST_DATE32, Days.LAST_DATE32 - 1);
        return date.getDayOfYear();
    }

    private static long digits(LocalDate date) {
        return date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth();
    }

    private static void ofDate(
            Family family, String name, DataType result, ToLongFunction<LocalDate> part, String... aliases) {
        Declaration declaration = family.add(name, call -> {
            TimeArgument time = TimeArgument.first(call, 1);
            // Neighbouring rows are mostly of one day, and partition keys ask for every row.
            return Kernels.longToLong(result, new LongUnaryOperator() {
                private long lastDay = Long.MIN_VALUE;
                private long lastPart;

                @Override
                public long applyAsLong(long value) {
                    long day = time.day(value);
                    if (day != lastDay) {
                        lastPart = part.applyAsLong(Days.date(day));
                        lastDay = day;
                    }
                    return lastPart;
                }
            });
        });
        if (aliases.length > 0) {
            declaration.alias(aliases).with(Trait.CASE_INSENSITIVE);
        }
    }

    private static void ofClock(Family family, String name, IntUnaryOperator part, String alias) {
        family.add(name, call -> {
                    TimeArgument time = TimeArgument.clock(call);
                    return Kernels.longToLong(Types.UINT8, value -> part.applyAsInt(time.secondOfDay(value)));
                })
                .alias(alias)
                .with(Trait.CASE_INSENSITIVE);
    }

    private static Bound dayOfWeek(Call call) {
        TimeArgument time = TimeArgument.first(call, 2);
        int mode = mode(call) % 4;
        int first = mode == 0 || mode == 3 ? 1 : 0;
        return Kernels.longToLong(
                Types.UINT8, value -> first + (Days.weekday(time.day(value)) - (mode < 2 ? 1 : 0)) % 7);
    }

    private static Bound week(Call call, boolean withYear) {
        TimeArgument time = TimeArgument.first(call, 2);
        int mode = mode(call);
        WeekFields weeks = WeekFields.of(mode % 2 == 0 ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY, DAYS_IN_FIRST_WEEK[mode]);
        if (withYear) {
            return Kernels.longToLong(
                    Types.UINT32,
                    value -> time.date(value).get(weeks.weekBasedYear()) * 100L
                            + time.date(value).get(weeks.weekOfWeekBasedYear()));
        }
        boolean hasWeekZero = mode < 8 && (mode & 2) == 0;
        return Kernels.longToLong(
                Types.UINT8,
                value -> time.date(value).get(hasWeekZero ? weeks.weekOfYear() : weeks.weekOfWeekBasedYear()));
    }
}
