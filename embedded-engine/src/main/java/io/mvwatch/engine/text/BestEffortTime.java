package io.mvwatch.engine.text;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * ClickHouse's best-effort reading of times. It knows the common layouts and what is surely no time;
 * for the rest, where ClickHouse guesses or uses today's year, it raises "unsupported".
 */
public final class BestEffortTime {
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final String MONTH = "(?<month>(?i:" + String.join("|", MONTHS) + ")[a-z]{0,6})";
    private static final String WEEKDAYS = "(?i:mon|tue|wed|thu|fri|sat|sun)";
    private static final String WEEKDAY = "(?:" + WEEKDAYS + ",? )?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String DAY = "(?<day>\\d\\d?)";
    private static final Pattern YEAR_LAST = Pattern.compile(DAY + "([-/.])(?<month>\\d\\d?)\\2" + YEAR);
    private static final List<Pattern> DATES = List.of(
            Pattern.compile(YEAR + "[-/.](?<month>\\d\\d?)(?:[-/.]" + DAY + "|$)"),
            Pattern.compile(YEAR + "(?:(?<month>\\d\\d)(?:(?<day>\\d\\d)|$)|$)"),
            YEAR_LAST,
            Pattern.compile(WEEKDAY + DAY + "[ /-]" + MONTH + "[ /-]" + YEAR),
            Pattern.compile(WEEKDAY + MONTH + " " + DAY + ",? " + YEAR));
    private static final String OFFSET =
            " ?(?:(?<zone>Z|UTC|GMT)|(?<sign>[+-])(?<hours>\\d\\d)(?::?(?<minutes>\\d\\d))?)?";
    private static final Pattern CLOCK = Pattern.compile(
            "(?:T|,? )(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,18}))?)?(?: ?(?<half>[AP]M))?" + OFFSET);
    private static final Pattern COMPACT_CLOCK =
            Pattern.compile("T?(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d{1,18}))?(?<half>)" + OFFSET);
    private static final Pattern TIMESTAMP =
            Pattern.compile("(\\d{9,10})(?:\\.(\\d{1,18}))?|(\\d{10})((?:\\d{3}){1,3})");
    private static final Pattern NO_TIME = Pattern.compile("[ -]*|\\d{3}|\\d{5}|\\d{7}|\\d{11,12}|0");
    private static final Pattern WORD = Pattern.compile("[A-Za-z]+");
    private static final Pattern KNOWN_WORD =
            Pattern.compile("(?i)(?:" + String.join("|", MONTHS) + "|" + WEEKDAYS + "|utc|gmt|ms[kd]).*|[tz]|[ap]m");

    private final DataType type;
    private final Zone zone;
    private final boolean monthFirst;

    /** {@code monthFirst} reads 01/02/2020 as January 2. */
    public BestEffortTime(DataType type, Zone zone, boolean monthFirst) {
        this.type = type;
        this.zone = zone;
        this.monthFirst = monthFirst;
    }

    /** The stored value of a DateTime or DateTime64, or null if ClickHouse cannot read the text either. */
    public @Nullable Long parse(String text) {
        Matcher timestamp = TIMESTAMP.matcher(text);
        if (timestamp.matches()) {
            int group = timestamp.group(1) == null ? 3 : 1;
            return timestamp.group(2) != null && type instanceof DateTimeType
                    ? null
                    : TimeText.ticks(Long.parseLong(timestamp.group(group)), timestamp.group(group + 1), type);
        }
        String trimmed = text.startsWith(" ") || text.endsWith(" ") ? text.replaceAll("^ +|(?<! ) +$", "") : text;
        if (NO_TIME.matcher(trimmed).matches()) {
            return null;
        }
        for (Pattern layout : DATES) {
            Matcher date = layout.matcher(trimmed);
            if (date.lookingAt()) {
                String rest = trimmed.substring(date.end());
                boolean compact = layout == DATES.get(1) && !rest.contains(":");
                Matcher clock = (compact ? COMPACT_CLOCK : CLOCK).matcher(rest);
                if (rest.isEmpty() || clock.matches()) {
                    return instant(text, date, rest.isEmpty() ? null : clock);
                }
            }
        }
        if (hasUnknownWord(text)) {
            return null;
        }
        throw unsupported(text);
    }

    /** Whether the text has letters that are no month, weekday or zone. */
    static boolean hasUnknownWord(String text) {
        return WORD.matcher(text)
                .results()
                .anyMatch(word -> !KNOWN_WORD.matcher(word.group()).matches());
    }

    private @Nullable Long instant(String text, Matcher date, @Nullable Matcher clock) {
        int year = Integer.parseInt(date.group("year"));
        int month = monthOf(date.group("month"));
        int day = date.group("day") == null ? 1 : Integer.parseInt(date.group("day"));
        if (date.pattern() == YEAR_LAST && (monthFirst ? day <= 12 : month > 12)) {
            int swapped = month;
            month = day;
            day = swapped;
        }
        if (year == 0 || month == 0 || day == 0) {
            throw unsupported(text);
        }
        if (month > 12 || day > YearMonth.of(year, month).lengthOfMonth()) {
            return null;
        }
        long local = Days.of(year, month, day) * Days.SECONDS;
        if (clock == null) {
            return TimeText.ticks(zone.toInstant(local), null, type);
        }
        local += hourOf(clock) * 3600L + TimeText.number(clock, 2) * 60L + TimeText.number(clock, 3);
        boolean hasOffset = clock.group("zone") != null || clock.group("sign") != null;
        return TimeText.ticks(hasOffset ? local - offsetOf(clock) : zone.toInstant(local), clock.group(4), type);
    }

    private static int monthOf(@Nullable String month) {
        if (month == null) {
            return 1;
        }
        return Character.isDigit(month.charAt(0))
                ? Integer.parseInt(month)
                : MONTHS.indexOf(month.substring(0, 3).toLowerCase(Locale.ROOT)) + 1;
    }

    private static int hourOf(Matcher clock) {
        int hour = TimeText.number(clock, 1);
        if ("PM".equals(clock.group("half")) && hour < 12) {
            return hour + 12;
        }
        return "AM".equals(clock.group("half")) && hour == 12 ? 0 : hour;
    }

    private static int offsetOf(Matcher clock) {
        if (clock.group("sign") == null) {
            return 0;
        }
        int minutes = Integer.parseInt(clock.group("hours")) * 60
                + Integer.parseInt(Objects.requireNonNullElse(clock.group("minutes"), "0"));
        return clock.group("sign").equals("-") ? -60 * minutes : 60 * minutes;
    }

    private UnsupportedException unsupported(String text) {
        return new UnsupportedException("the layout of '" + text + "' as a " + type);
    }
}
