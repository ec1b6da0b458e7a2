package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** Counting units since an origin, and between two times. */
public final class DifferenceFunctions {
    private DifferenceFunctions() {}

    public static void declare(Family family) {
        for (IntervalType unit : EnumSet.range(IntervalType.SECOND, IntervalType.YEAR)) {
            family.add("toRelative" + unit.unit() + "Num", call -> relative(call, unit));
        }
        family.add("dateDiff", call -> between(call, false))
                .alias("date_diff", "DATE_DIFF", "timestampDiff", "timestamp_diff", "TIMESTAMP_DIFF")
                .with(Trait.CASE_INSENSITIVE);
        family.add("age", call -> between(call, true)).with(Trait.CASE_INSENSITIVE);
        family.add("timeDiff", call -> {
                    call.requireCount(2);
                    Bound seconds = call.bind(
                            "dateDiff",
                            List.of(
                                    Argument.constant(Types.STRING, StringColumn.of("second")),
                                    call.argument(0),
                                    call.argument(1)));
                    return new Bound(
                            Types.INT64,
                            arguments -> seconds.apply(
                                    new ConstantColumn(StringColumn.of("second"), arguments.rows()),
                                    arguments.encoded(0),
                                    arguments.encoded(1)));
                })
                .with(Trait.CASE_INSENSITIVE);
    }

    private static Bound relative(Call call, IntervalType unit) {
        TimeArgument time = TimeArgument.first(call, 1);
        LongUnaryOperator number = number(time, unit);
        return Kernels.longToLong(unit == IntervalType.YEAR ? Types.UINT16 : Types.UINT32, value -> {
            if (time.day(value) < 0 || time.seconds(value) < 0 || time.seconds(value) > Days.LAST_DATETIME) {
                throw new UnsupportedException(call.name() + " outside the range of DateTime");
            }
            return number.applyAsLong(value);
        });
    }

    /** The number of the unit in which a value lies. */
    private static LongUnaryOperator number(TimeArgument time, IntervalType unit) {
        long perSecond = Units.powerOfTen(Units.scale(unit));
        long hourOrigin =
                time.zone().isAlignedTo(3600) ? 0 : Days.SECONDS - time.zone().offsetAt(0);
        return switch (unit) {
            case NANOSECOND, MICROSECOND, MILLISECOND, SECOND ->
                value -> time.seconds(value) * perSecond + time.nanosecond(value) / (Units.NANOSECONDS / perSecond);
            case MINUTE -> value -> Math.floorDiv(time.seconds(value), 60);
            case HOUR -> value -> Math.floorDiv(time.seconds(value) + hourOrigin, 3600);
            case DAY -> time::day;
            case WEEK -> value -> Math.floorDiv(time.day(value) + 3, 7);
            case MONTH ->
                value -> time.date(value).getYear() * 12L + time.date(value).getMonthValue();
            case QUARTER ->
                value -> time.date(value).getYear() * 4L + (time.date(value).getMonthValue() - 1) / 3;
            case YEAR -> value -> time.date(value).getYear();
        };
    }

    /** {@code whole} counts complete units, as age does; dateDiff counts the boundaries crossed. */
    private static Bound between(Call call, boolean whole) {
        IntervalType unit = Units.named(call, 0, true);
        TimeArgument start = TimeArgument.of(call, 1, 3);
        TimeArgument end = TimeArgument.of(call, 2, 3);
        LongUnaryOperator first = number(start, unit);
        LongUnaryOperator second = number(end, unit);
        if (whole && start.zone() != end.zone()) {
            throw new UnsupportedException("age between two time zones");
        } else if (whole && unit == IntervalType.WEEK) {
            throw new UnsupportedException("age in weeks");
        } else if (unit == IntervalType.HOUR
                && (start.zone() != end.zone() || (whole && !start.zone().isAlignedTo(3600)))) {
            throw new UnsupportedException(call.name() + " in hours between these time zones");
        }
        Bound loop = Kernels.longsToLong(Types.INT64, (from, to) -> {
            requireCountable(call, start, from, unit);
            requireCountable(call, end, to, unit);
            return whole ? wholeUnits(start, from, end, to, unit) : second.applyAsLong(to) - first.applyAsLong(from);
        });
        return new Bound(Types.INT64, arguments -> loop.apply(arguments.column(1), arguments.column(2)));
    }

    private static void requireCountable(Call call, TimeArgument time, long value, IntervalType unit) {
        if (!time.isExtended()) {
            Days.requireWithin(time.day(value), 0, Days.LAST_DATE);
            if (unit.compareTo(IntervalType.DAY) < 0) {
                Days.requireDateTime(time.seconds(value));
            }
        } else if (time.day(value) < 0 && (unit.compareTo(IntervalType.DAY) < 0 || unit == IntervalType.WEEK)) {
            throw new UnsupportedException(
                    call.name() + " in " + unit.unit().toLowerCase(Locale.ROOT) + "s before 1970");
        }
    }

    private static long wholeUnits(TimeArgument start, long from, TimeArgument end, long to, IntervalType unit) {
        if (unit.compareTo(IntervalType.DAY) >= 0) {
            return start.local(from)
                            .until(
                                    end.local(to),
                                    unit.compareTo(IntervalType.MONTH) < 0 ? ChronoUnit.DAYS : ChronoUnit.MONTHS)
                    / Units.size(unit);
        }
        long perSecond = Units.powerOfTen(Units.scale(unit));
        return BigDecimal.valueOf(end.seconds(to) - start.seconds(from))
                        .add(BigDecimal.valueOf(end.nanosecond(to) - start.nanosecond(from), 9))
                        .multiply(BigDecimal.valueOf(perSecond))
                        .longValue()
                / Units.size(unit);
    }
}
