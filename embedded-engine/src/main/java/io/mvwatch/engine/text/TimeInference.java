package io.mvwatch.engine.text;

import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.Types;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which strings ClickHouse takes for dates and times where no type is declared. ISO 8601 is followed; what else it might take for one is declined. */
final class TimeInference {
    static final DataType PRECISE = new DateTime64Type(9, null);

    private static final int SHORTEST = 8;
    private static final int LONGEST = 64;
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4})-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(?::\\d\\d(\\.\\d{1,9})?)?(?:Z| UTC|[+-]\\d\\d:?\\d\\d)?)?");
    private static final Pattern LIKE_A_DATE = Pattern.compile("\\d{4}\\D?\\d\\d?\\D?\\d\\d?");
    private static final Pattern NUMBER_OR_VERSION = Pattern.compile("-?[\\d.]+");
    private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}");
    private static final BestEffortTime BEST_EFFORT =
            new BestEffortTime(PRECISE, Zone.of(PRECISE, ZoneOffset.UTC), false);

    private TimeInference() {}

    /** Date, DateTime, DateTime64(9) or String. */
    static DataType typeOf(String text) {
        if (text.length() < SHORTEST || NUMBER_OR_VERSION.matcher(text).matches() || isNoTime(text)) {
            return Types.STRING;
        }
        Matcher iso = ISO.matcher(text);
        int year = iso.matches() ? Integer.parseInt(iso.group(1)) : -1;
        if (year >= 0 && (year < 1900 || year > 2299)) {
            return Types.STRING;
        }
        requireOrdinaryIso(text, iso);
        return iso.group(2) == null ? Types.DATE : iso.group(3) == null ? Types.DATETIME : PRECISE;
    }

    /** Whether a column that already has a type of time reads the text as one. */
    static boolean fits(String text, DataType type) {
        if ((type.isDate() && !LIKE_A_DATE.matcher(text).matches()) || isNoTime(text)) {
            return false;
        }
        requireOrdinaryIso(text, ISO.matcher(text));
        return true;
    }

    private static void requireOrdinaryIso(String text, Matcher iso) {
        if (!iso.matches()
                || iso.group(1).compareTo("1970") < 0
                || iso.group(1).compareTo("2105") > 0
                || BEST_EFFORT.parse(text) == null) {
            throw new UnsupportedException("inferring whether the string '" + text + "' is a time");
        }
    }

    private static boolean isNoTime(String text) {
        if (text.length() > LONGEST
                || text.chars().noneMatch(Character::isDigit)
                || ADDRESS.matcher(text).matches()) {
            return true;
        }
        return !LIKE_A_DATE.matcher(text).matches() && BestEffortTime.hasUnknownWord(text);
    }
}
