package io.mvwatch.engine.calendar;

import io.mvwatch.engine.error.UnsupportedException;
import java.time.LocalDate;

/** Days counted from 1970-01-01. */
public final class Days {
    public static final long SECONDS = 86_400;
    public static final long LAST_DATE = 0xFFFF;
    public static final long LAST_DATETIME = 0xFFFF_FFFFL;
    public static final long FIRST_DATE32 = LocalDate.of(1900, 1, 1).toEpochDay();
    public static final long LAST_DATE32 = LocalDate.of(2299, 12, 31).toEpochDay();

    /** The first day that ClickHouse can print. */
    public static final long FIRST = LocalDate.of(0, 1, 1).toEpochDay();

    public static final long LAST = LocalDate.of(9999, 12, 31).toEpochDay();
    public static final long FIRST_SECOND = FIRST * SECONDS;
    public static final long LAST_SECOND = (LAST + 1) * SECONDS - 1;

    private Days() {}

    /** The date of a day, held within the years 0 to 9999. */
    public static LocalDate date(long day) {
        return LocalDate.ofEpochDay(clamp(day, FIRST, LAST));
    }

    /** A day past the end of its month runs on into the next. */
    public static long of(int year, int month, int dayOfMonth) {
        return LocalDate.of(year, month, 1).toEpochDay() + dayOfMonth - 1;
    }

    /** 1 for Monday to 7 for Sunday. */
    public static int weekday(long day) {
        return Math.floorMod(day + 3, 7) + 1;
    }

    /** Declines a value at which ClickHouse wraps around, clamps or shifts, in a way that differs from function to function. */
    public static long requireWithin(long value, long least, long most) {
        if (value < least || value > most) {
            throw new UnsupportedException("a date or time outside the range of its type");
        }
        return value;
    }

    /** Seconds that a DateTime can hold. */
    public static long requireDateTime(long seconds) {
        return requireWithin(seconds, 0, LAST_DATETIME);
    }

    public static long clamp(long value, long least, long most) {
        return Math.max(least, Math.min(most, value));
    }
}
