package io.mvwatch.engine.text;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times in ClickHouse's fixed layouts. */
final class TimeText {
    private static final String CLOCK = "[ T](\\d\\d)\\D(\\d\\d)\\D(\\d\\d)";
    private static final Pattern DATE =
            Pattern.compile("(\\d{4})(?:\\D(\\d\\d?)\\D(\\d\\d?)|(\\d\\d)(\\d\\d))(" + CLOCK + "(?:\\.\\d*)?)?");
    private static final Pattern DATE_TIME =
            Pattern.compile("(\\d{4})\\D(\\d\\d)\\D(\\d\\d)(?:" + CLOCK + ")?(?:\\.(\\d*))?");
    private static final Pattern TIMESTAMP = Pattern.compile("(-?)(\\d*)(?:\\.(\\d*))?");
    private static final int SHORTEST_TIMESTAMP = 5;
    private static final int LONGEST_TIMESTAMP = 19;
    /** A whole number from the year 2300 on is taken for ticks, not seconds. */
    private static final long FIRST_TICK_COUNT = (Days.LAST_DATE32 + 1) * Days.SECONDS;

    private TimeText() {}

    static void writeDate(long day, StringColumnBuilder output) {
        LocalDate date = Days.date(day);
        writeDigits(date.getYear(), 1000, output);
        output.write('-');
        writeDigits(date.getMonthValue(), 10, output);
        output.write('-');
        writeDigits(date.getDayOfMonth(), 10, output);
    }

    static void writeTime(long ticks, long ticksPerSecond, Zone zone, StringColumnBuilder output) {
        long local = Days.clamp(
                zone.toLocal(Days.clamp(
                        Math.floorDiv(ticks, ticksPerSecond),
                        Days.FIRST_SECOND - Days.SECONDS,
                        Days.LAST_SECOND + Days.SECONDS)),
                Days.FIRST_SECOND,
                Days.LAST_SECOND);
        long second = Math.floorMod(local, Days.SECONDS);
        writeDate(Math.floorDiv(local, Days.SECONDS), output);
        output.write(' ');
        writeDigits(second / 3600, 10, output);
        output.write(':');
        writeDigits(second / 60 % 60, 10, output);
        output.write(':');
        writeDigits(second % 60, 10, output);
        if (ticksPerSecond > 1) {
            output.write('.');
            writeDigits(Math.floorMod(ticks, ticksPerSecond), ticksPerSecond / 10, output);
        }
    }

    /** A date outside the type's range gives its nearest day, and an impossible one its first. */
    static @Nullable Long parseDate(String text, DataType type, boolean clockAllowed) {
        Matcher date = DATE.matcher(text);
        if (!date.matches() || (date.group(6) != null && !clockAllowed)) {
            return null;
        }
        int monthGroup = date.group(2) == null ? 4 : 2;
        int month = number(date, monthGroup);
        int day = number(date, monthGroup + 1);
        long first = type == Types.DATE ? 0 : Days.FIRST_DATE32;
        long last = type == Types.DATE ? Days.LAST_DATE : Days.LAST_DATE32;
        return isPlausible(month, day) ? Days.clamp(Days.of(number(date, 1), month, day), first, last) : first;
    }

    /** What ClickHouse calls basic parsing: {@code YYYY-MM-DD hh:mm:ss} or a Unix timestamp. */
    static @Nullable Long parseTime(String text, DataType type, Zone zone) {
        Matcher time = DATE_TIME.matcher(text);
        if (!time.matches()) {
            return parseTimestamp(text, type);
        }
        if (time.group(7) != null && type instanceof DateTimeType) {
            return null;
        }
        int year = number(time, 1);
        if (year == 0 || !isPlausible(number(time, 2), number(time, 3))) {
            if (type instanceof DateTime64Type && !text.startsWith("0000-00-00")) {
                throw new UnsupportedException("reading the impossible date '" + text + "' as " + type);
            }
            return ticks(0, time.group(7), type);
        }
        long local = Days.of(year, number(time, 2), number(time, 3)) * Days.SECONDS
                + number(time, 4) * 3600L
                + number(time, 5) * 60L
                + number(time, 6);
        return ticks(zone.toInstant(local), time.group(7), type);
    }

    /** The stored value of an instant and the digits of its fraction; null if it overflows. */
    static @Nullable Long ticks(long seconds, @Nullable String fraction, DataType type) {
        if (!(type instanceof DateTime64Type precise)) {
            return Days.clamp(seconds, 0, Days.LAST_DATETIME);
        }
        long ticks = seconds * precise.ticksPerSecond();
        long total = ticks + fractionTicks(fraction, precise);
        return ticks / precise.ticksPerSecond() == seconds && total >= ticks ? total : null;
    }

    static int number(Matcher matcher, int group) {
        return matcher.group(group) == null ? 0 : Integer.parseInt(matcher.group(group));
    }

    private static long fractionTicks(@Nullable String fraction, DateTime64Type type) {
        return fraction == null ? 0 : Long.parseLong(("0" + fraction + "000000000").substring(0, type.scale() + 1));
    }

    private static @Nullable Long parseTimestamp(String text, DataType type) {
        Matcher timestamp = TIMESTAMP.matcher(text);
        if (!timestamp.matches()) {
            return null;
        }
        String digits = timestamp.group(2);
        String fraction = timestamp.group(3);
        boolean negative = !timestamp.group(1).isEmpty();
        BigInteger whole = digits.length() > LONGEST_TIMESTAMP ? null : new BigInteger("0" + digits);
        if (whole == null || whole.bitLength() >= Long.SIZE) {
            throw new UnsupportedException("reading the oversized timestamp '" + text + "' as " + type);
        }
        if (!(type instanceof DateTime64Type precise)) {
            return negative || fraction != null || digits.length() < SHORTEST_TIMESTAMP
                    ? null
                    : ticks(whole.longValue(), null, type);
        }
        if (digits.length() < SHORTEST_TIMESTAMP && !text.isEmpty()) {
            throw new UnsupportedException("reading the short timestamp '" + text + "' as " + type);
        }
        if (fraction == null && !negative && whole.longValue() >= FIRST_TICK_COUNT) {
            return whole.longValue();
        }
        Long ticks = ticks(whole.longValue(), fraction, precise);
        return ticks == null || !negative ? ticks : Long.valueOf(-ticks);
    }

    private static boolean isPlausible(int month, int day) {
        return month >= 1 && month <= 12 && day >= 1 && day <= 31;
    }

    private static void writeDigits(long value, long firstPlace, StringColumnBuilder output) {
        for (long place = firstPlace; place > 0; place /= 10) {
            output.write('0' + (int) (value / place % 10));
        }
    }
}
