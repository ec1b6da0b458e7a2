package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.conversion.ZoneArgument;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** A date or time argument, with the zone in which its values are read. */
record TimeArgument(DataType type, @Nullable String zoneName, Zone zone, long ticksPerSecond) {
    /** The first argument, of a function whose last possible one, at {@code zoneIndex}, names a zone. */
    static TimeArgument first(Call call, int zoneIndex) {
        return of(call, 0, zoneIndex);
    }

    static TimeArgument of(Call call, int index, int zoneIndex) {
        call.requireCount(index + 1, zoneIndex + 1);
        DataType type = call.type(index);
        if (!type.isDate() && !type.isDateTime()) {
            throw call.unsupported();
        }
        return new TimeArgument(
                type,
                ZoneArgument.name(call, zoneIndex, index),
                ZoneArgument.zone(call, zoneIndex, index),
                type instanceof DateTime64Type precise ? precise.ticksPerSecond() : 1);
    }

    /** The first argument, which must have a time of day. */
    static TimeArgument clock(Call call) {
        call.require(0, type -> !type.isDate());
        return first(call, 1);
    }

    /** Whether the type reaches before 1970. */
    boolean isExtended() {
        return type == Types.DATE32 || type instanceof DateTime64Type;
    }

    long seconds(long value) {
        return type.isDate()
                ? zone.startOfDay(value)
                : ticksPerSecond == 1 ? value : Math.floorDiv(value, ticksPerSecond);
    }

    /** Declines a time before 1970 that has a fraction, which some of ClickHouse's functions round up. */
    long requireWholeBefore1970(long value) {
        if (value < 0 && value % ticksPerSecond != 0) {
            throw new UnsupportedException("a fraction of a second before 1970");
        }
        return value;
    }

    long day(long value) {
        return type.isDate() ? value : zone.dayOf(seconds(value));
    }

    LocalDate date(long value) {
        return Days.date(day(value));
    }

    int secondOfDay(long value) {
        return type.isDate() ? 0 : zone.secondOfDay(seconds(value));
    }

    long nanosecond(long value) {
        return Math.floorMod(value, ticksPerSecond) * (Units.NANOSECONDS / ticksPerSecond);
    }

    LocalDateTime local(long value) {
        return date(value).atStartOfDay().plusSeconds(secondOfDay(value)).plusNanos(nanosecond(value));
    }
}
