package io.mvwatch.engine.calendar;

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

    public static long clamp(long value, long least, long most) {
        return Math.max(least, Math.min(most, value));
    }
}
