package io.mvwatch.checks.check;

import io.mvwatch.checks.catalog.Secrets;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and exceptions as findings word them. */
public final class MessageParts {
    private static final long MINUTE = 60;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    private MessageParts() {}

    /** In the largest unit of which it holds at least two. */
    public static String duration(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        if (seconds >= 2 * DAY) {
            return seconds / DAY + " days";
        }
        if (seconds >= 2 * HOUR) {
            return seconds / HOUR + " hours";
        }
        return seconds >= 2 * MINUTE ? seconds / MINUTE + " minutes" : Figures.count(seconds, "second");
    }

    /** The first line of an exception. It can quote the data, and so is marked as holding row values. */
    public static Evidence.Fact exception(String text) {
        return new Evidence.Fact("exception", Secrets.mask(QueryFailure.gist(text)), true);
    }

    /** Such as " (code 153, ILLEGAL_DIVISION)", which is safe to show to anyone; empty if the text has no code. */
    public static String errorCode(String text) {
        Matcher code = Pattern.compile("Code: (\\d+)").matcher(text);
        Matcher name = Pattern.compile("\\. \\(([A-Z][A-Z_]+)\\)").matcher(text);
        return code.find() ? " (code " + code.group(1) + (name.find() ? ", " + name.group(1) : "") + ")" : "";
    }
}
