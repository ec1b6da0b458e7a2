package io.mvwatch.engine.function.time;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.ZoneArgument;
import io.mvwatch.engine.type.Types;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Dates and times as text, in MySQL's notation. */
public final class FormatFunctions {
    /** The specifiers that are shorthand for several others. */
    private static final Map<Character, String> SHORTHANDS =
            Map.of('D', "%m/%d/%y", 'F', "%Y-%m-%d", 'r', "%h:%i %p", 'R', "%H:%i", 'T', "%H:%i:%S");

    private static final String DATE_SPECIFIERS = "abcCdegGjmMQuVwWyYnt%";

    private FormatFunctions() {}

    public static void declare(Family family) {
        family.add("formatDateTime", FormatFunctions::format)
                .alias("DATE_FORMAT")
                .with(Trait.CASE_INSENSITIVE);
        family.add("fromUnixTimestamp", FormatFunctions::fromUnixTimestamp)
                .alias("FROM_UNIXTIME")
                .with(Trait.CASE_INSENSITIVE);
        family.add("monthName", call -> {
                    call.require(0, type -> type != Types.DATE32);
                    call.requireCount(1);
                    TimeArgument time = TimeArgument.first(call, 1);
                    Bound checked = Kernels.longToLong(time.type(), time::requireWholeBefore1970);
                    Bound name = formatter(time, 0, "%M");
                    return new Bound(
                            Types.STRING,
                            arguments -> name.apply(checked.kernel().apply(arguments)));
                })
                .with(Trait.CASE_INSENSITIVE);
        family.add("dateName", FormatFunctions::dateName).with(Trait.CASE_INSENSITIVE);
    }

    private static Bound format(Call call) {
        return formatter(TimeArgument.first(call, 2), 0, pattern(call));
    }

    private static String pattern(Call call) {
        if (!call.isConstant(1)) {
            throw call.unsupported();
        }
        return call.constantString(1);
    }

    private static Bound fromUnixTimestamp(Call call) {
        call.requireCount(1, 3);
        if (!call.type(0).isNativeInteger()) {
            throw call.unsupported();
        }
        Bound seconds = Kernels.longToLong(Types.DATETIME, value -> {
            if (value < 0 || value > Days.LAST_DATETIME) {
                throw new UnsupportedException(call.name() + " outside the range of DateTime");
            }
            return value;
        });
        if (call.count() == 1) {
            return seconds;
        }
        Bound text =
                formatter(new TimeArgument(Types.DATETIME, null, ZoneArgument.zone(call, 2, 0), 1), 0, pattern(call));
        return new Bound(Types.STRING, arguments -> text.apply(seconds.kernel().apply(arguments)));
    }

    private static Bound dateName(Call call) {
        TimeArgument time = TimeArgument.of(call, 1, 2);
        String part = call.constantString(0).toLowerCase(Locale.ROOT);
        String pattern = Map.of("year", "%Y", "quarter", "%Q", "month", "%M", "day", "%e", "weekday", "%W")
                .get(part);
        if (pattern == null) {
            throw new UnsupportedException("the part '" + part + "' in dateName");
        }
        return formatter(time, 1, pattern);
    }

    private static Bound formatter(TimeArgument time, int index, String pattern) {
        List<LongFunction<String>> pieces = new ArrayList<>();
        compile(time, pattern, pieces);
        return new Bound(Types.STRING, arguments -> {
            StringColumnBuilder output = new StringColumnBuilder();
            for (long value : arguments.longs(index)) {
                for (LongFunction<String> piece : pieces) {
                    output.write(piece.apply(value));
                }
                output.endRow();
            }
            return output.build();
        });
    }

    private static void compile(TimeArgument time, String pattern, List<LongFunction<String>> pieces) {
        int position = 0;
        for (int percent = pattern.indexOf('%'); percent >= 0; percent = pattern.indexOf('%', position)) {
            if (percent + 1 == pattern.length()) {
                throw new ExecutionException("The format '" + pattern + "' ends with a lone %");
            }
            String literal = pattern.substring(position, percent);
            pieces.add(value -> literal);
            char specifier = pattern.charAt(percent + 1);
            String shorthand = SHORTHANDS.get(specifier);
            if (shorthand != null) {
                compile(time, shorthand, pieces);
            } else if (DATE_SPECIFIERS.indexOf(specifier) >= 0) {
                Function<LocalDate, String> part = datePart(specifier);
                pieces.add(value -> part.apply(time.date(value)));
            } else {
                pieces.add(clockPart(time, specifier));
            }
            position = percent + 2;
        }
        String rest = pattern.substring(position);
        pieces.add(value -> rest);
    }

    private static Function<LocalDate, String> datePart(char specifier) {
        return switch (specifier) {
            case 'a' -> date -> name(date.getDayOfWeek()).substring(0, 3);
            case 'b' -> date -> name(date.getMonth()).substring(0, 3);
            case 'c', 'm' -> date -> padded(date.getMonthValue(), 2);
            case 'C' -> date -> padded(date.getYear() / 100, 2);
            case 'd' -> date -> padded(date.getDayOfMonth(), 2);
            case 'e' -> date -> padded(date.getDayOfMonth(), 1);
            case 'g' -> date -> padded(date.get(IsoFields.WEEK_BASED_YEAR) % 100, 2);
            case 'G' -> date -> padded(date.get(IsoFields.WEEK_BASED_YEAR), 4);
            case 'j' -> date -> padded(PartFunctions.dayOfYear(date), 3);
            case 'M' -> date -> name(date.getMonth());
            case 'Q' -> date -> padded(date.get(IsoFields.QUARTER_OF_YEAR), 1);
            case 'u' -> date -> padded(date.getDayOfWeek().getValue(), 1);
            case 'V' -> date -> padded(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
            case 'w' -> date -> padded(date.getDayOfWeek().getValue() % 7, 1);
            case 'W' -> date -> name(date.getDayOfWeek());
            case 'y' -> date -> padded(date.getYear() % 100, 2);
            case 'Y' -> date -> padded(date.getYear(), 4);
            case 'n' -> date -> "\n";
            case 't' -> date -> "\t";
            default -> date -> "%";
        };
    }

    private static LongFunction<String> clockPart(TimeArgument time, char specifier) {
        if (time.type().isDate()) {
            throw new UnsupportedException("the specifier %" + specifier + " for a " + time.type());
        }
        return switch (specifier) {
            case 'f' -> value -> padded(time.nanosecond(value) / 1000, 6);
            case 'h', 'I', 'l' -> value -> padded((time.secondOfDay(value) / 3600 + 11) % 12 + 1, 2);
            case 'H', 'k' -> value -> padded(time.secondOfDay(value) / 3600, 2);
            case 'i' -> value -> padded(time.secondOfDay(value) / 60 % 60, 2);
            case 'p' -> value -> time.secondOfDay(value) < Days.SECONDS / 2 ? "AM" : "PM";
            case 's', 'S' -> value -> padded(time.secondOfDay(value) % 60, 2);
            case 'z' -> value -> offset(time.zone().offsetAt(time.seconds(value)));
            default -> throw new UnsupportedException("the specifier %" + specifier + " in a date format");
        };
    }

    private static String offset(int seconds) {
        return (seconds < 0 ? "-" : "+") + padded(Math.abs(seconds) / 3600, 2) + padded(Math.abs(seconds) / 60 % 60, 2);
    }

    private static String name(Enum<?> monthOrWeekday) {
        return monthOrWeekday.name().charAt(0)
                + monthOrWeekday.name().substring(1).toLowerCase(Locale.ROOT);
    }

    private static String padded(long value, int width) {
        String digits = Long.toString(value);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }
}
