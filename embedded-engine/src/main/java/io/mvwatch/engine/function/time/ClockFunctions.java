package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.TimeCasts;
import io.mvwatch.engine.function.conversion.ZoneArgument;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The present, time zones, Unix timestamps and dates made of numbers. */
public final class ClockFunctions {
    private static final int DEFAULT_SCALE = 3;

    private ClockFunctions() {}

    public static void declare(Family family) {
        Trait[] clock = {Trait.NON_DETERMINISTIC, Trait.CASE_INSENSITIVE};
        family.add("now", call -> {
                    call.requireCount(0, 1);
                    return Bound.constant(
                            new DateTimeType(ZoneArgument.name(call, 0, 0)),
                            LongColumn.of(call.environment().now().getEpochSecond()));
                })
                .alias("current_timestamp")
                .with(clock);
        family.add("now64", ClockFunctions::now64).with(clock);
        family.add("today", call -> daysAgo(call, 0))
                .alias("curdate", "current_date")
                .with(clock);
        family.add("yesterday", call -> daysAgo(call, 1)).with(Trait.NON_DETERMINISTIC);
        family.add("timezone", call -> zoneName(call, 0, call.environment().zone()))
                .alias("timeZone");
        family.add("timezoneOf", call -> {
                    call.require(0, type -> type.unwrapped().isDateTime());
                    return zoneName(call, 1, call.zoneOf(0));
                })
                .alias("timeZoneOf")
                .with(Trait.SEES_NULLS);
        family.add("toTimezone", call -> {
                    call.requireCount(2);
                    call.require(0, DataType::isDateTime);
                    return Kernels.reinterpret(TimeCasts.inZone(call.type(0), ZoneArgument.name(call, 1, 0)));
                })
                .alias("toTimeZone");
        family.add("toUnixTimestamp", ClockFunctions::toUnixTimestamp);
        Map.of("Second", 0, "Milli", 3, "Micro", 6, "Nano", 9).forEach((unit, scale) -> {
            family.add("toUnixTimestamp64" + unit, call -> toTicks(call, scale));
            family.add("fromUnixTimestamp64" + unit, call -> {
                call.requireCount(1, 2);
                call.require(0, DataType::isInteger);
                return converted(call, new DateTime64Type(scale, ZoneArgument.name(call, 1, 0)), Types.INT64);
            });
        });
        family.add("makeDate", call -> makeDate(call, Types.DATE, 0, Days.LAST_DATE))
                .with(Trait.CASE_INSENSITIVE);
        family.add("YYYYMMDDToDate", call -> {
            requireIntegers(call, 1, 1);
            Bound date = call.bind("makeDate", Types.INT64, Types.INT64, Types.INT64);
            return new Bound(
                    Types.DATE,
                    arguments -> date.apply(
                            digits(arguments, 10_000, Long.MAX_VALUE),
                            digits(arguments, 100, 100),
                            digits(arguments, 1, 100)));
        });
        family.add("makeDate32", call -> makeDate(call, Types.DATE32, Days.FIRST_DATE32, Days.LAST_DATE32));
        family.add("makeDateTime", ClockFunctions::makeDateTime);
    }

    private static Column digits(Arguments arguments, long unit, long modulus) {
        return new LongColumn(Arrays.stream(arguments.longs(0))
                .map(value -> value / unit % modulus)
                .toArray());
    }

    private static Bound now64(Call call) {
        call.requireCount(0, 2);
        DateTime64Type type = new DateTime64Type(
                call.count() == 0 ? DEFAULT_SCALE : (int) call.constantLong(0), ZoneArgument.name(call, 1, 0));
        Instant now = call.environment().now();
        return Bound.constant(
                type,
                LongColumn.of(now.getEpochSecond() * type.ticksPerSecond()
                        + now.getNano() / (Units.NANOSECONDS / type.ticksPerSecond())));
    }

    private static Bound daysAgo(Call call, int days) {
        call.requireCount(0);
        return Bound.constant(
                Types.DATE,
                LongColumn.of(Zone.of(call.environment().zone())
                                .dayOf(call.environment().now().getEpochSecond())
                        - days));
    }

    private static Bound zoneName(Call call, int count, ZoneId zone) {
        call.requireCount(count);
        return Bound.constant(Types.STRING, StringColumn.of(zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()));
    }

    /** The first argument cast to {@code stored}, and then taken for a {@code result}. */
    private static Bound converted(Call call, DataType result, DataType stored) {
        UnaryOperator<Column> cast = call.cast(call.type(0), stored);
        return new Bound(result, arguments -> cast.apply(arguments.column(0)));
    }

    private static Bound toUnixTimestamp(Call call) {
        call.requireCount(1, 2);
        DataType type = call.type(0);
        if (type.isString()) {
            DataType time = new DateTimeType(ZoneArgument.name(call, 1, 0));
            UnaryOperator<Column> cast = call.cast(type, time);
            if (call.declaredType(0).isNullable()) {
                throw new UnsupportedException("toUnixTimestamp of a Nullable string");
            }
            return new Bound(Types.UINT32, arguments -> cast.apply(arguments.column(0)));
        }
        if (type.isDate() && !ZoneArgument.zone(call, 1, 0).isAlignedTo((int) Days.SECONDS)) {
            throw new UnsupportedException("toUnixTimestamp of a date in another time zone than UTC");
        }
        return converted(call, Types.UINT32, type.isDate() ? new DateTimeType("UTC") : Types.UINT32);
    }

    private static Bound toTicks(Call call, int scale) {
        call.requireCount(1);
        call.require(0, DateTime64Type.class::isInstance);
        return converted(call, Types.INT64, new DateTime64Type(scale, null));
    }

    private static Bound makeDate(Call call, DataType type, long first, long last) {
        requireIntegers(call, 3, 3);
        return Kernels.perRow(
                type, (arguments, row, output) -> output.appendLong(dayOf(call, arguments, row, first, last)));
    }

    private static Bound makeDateTime(Call call) {
        requireIntegers(call, 6, 7);
        Zone zone = ZoneArgument.zone(call, 6, 0);
        return Kernels.perRow(new DateTimeType(ZoneArgument.name(call, 6, 0)), (arguments, row, output) -> {
            long local = dayOf(call, arguments, row, 1, Days.LAST_DATETIME / Days.SECONDS - 1) * Days.SECONDS
                    + within(call, arguments.longs(3)[row], 0, 23) * 3600
                    + within(call, arguments.longs(4)[row], 0, 59) * 60
                    + within(call, arguments.longs(5)[row], 0, 59);
            output.appendLong(zone.toInstant(local));
        });
    }

    private static void requireIntegers(Call call, int count, int mostArguments) {
        if (call.count() < count
                || call.count() > mostArguments
                || !call.types().subList(0, count).stream().allMatch(DataType::isNativeInteger)) {
            throw call.unsupported();
        }
    }

    private static long dayOf(Call call, Arguments arguments, int row, long first, long last) {
        long year = within(call, arguments.longs(0)[row], 0, 9999);
        return within(
                call,
                Days.of((int) year, (int) within(call, arguments.longs(1)[row], 1, 12), (int)
                        within(call, arguments.longs(2)[row], 1, 31)),
                first,
                last);
    }

    private static long within(Call call, long value, long least, long most) {
        if (value < least || value > most) {
            throw new UnsupportedException(call.name() + " of parts that are out of range");
        }
        return value;
    }
}
