package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units of INTERVAL, EXTRACT and REFRESH, with their spellings. */
enum IntervalUnit {
    NANOSECOND("toNanosecond", 0, 0, "NS"),
    MICROSECOND("toMicrosecond", 0, 0, "MCS"),
    MILLISECOND("toMillisecond", 0, 0, "MS"),
    SECOND("toSecond", 0, 1, "SS|S"),
    MINUTE("toMinute", 0, 60, "MI|N"),
    HOUR("toHour", 0, 3_600, "HH|H"),
    DAY("toDayOfMonth", 0, 86_400, "DD|D"),
    WEEK("toISOWeek", 0, 604_800, "WK|WW"),
    MONTH("toMonth", 1, 0, "MM|M"),
    QUARTER("toQuarter", 3, 0, "QQ|Q"),
    YEAR("toYear", 12, 0, "YYYY|YY");

    private static final Pattern PART = Pattern.compile("\\G\\s*+([+-]?[0-9]{1,18})\\s*+(\\w++)\\s*+");

    final String extractor;
    final int months;
    final int seconds;
    private final Pattern spellings;

    IntervalUnit(String extractor, int months, int seconds, String abbreviations) {
        this.extractor = extractor;
        this.months = months;
        this.seconds = seconds;
        this.spellings =
                Pattern.compile(name() + "S?|SQL_TSI_" + name() + "|" + abbreviations, Pattern.CASE_INSENSITIVE);
    }

    static Optional<IntervalUnit> named(String word) {
        return Stream.of(values())
                .filter(unit -> unit.spellings.matcher(word).matches())
                .findFirst();
    }

    /** Reads {@code '1 day'}; several parts make a tuple of intervals. */
    static @Nullable Expression parse(String text) {
        List<Expression> parts = new ArrayList<>();
        Matcher matcher = PART.matcher(text);
        while (matcher.find()) {
            Optional<IntervalUnit> unit = named(matcher.group(2));
            if (unit.isEmpty()) {
                return null;
            }
            parts.add(unit.get().of(Literal.of(Long.parseLong(matcher.group(1)))));
            if (matcher.end() == text.length()) {
                return parts.size() == 1 ? parts.get(0) : new Call("tuple", parts);
            }
        }
        return null;
    }

    Call of(Expression amount) {
        return Call.of("toInterval" + name().charAt(0) + word().substring(1), amount);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
