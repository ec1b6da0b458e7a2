package io.mvwatch.engine.sql;

import java.util.List;

/** {@code REFRESH EVERY|AFTER period OFFSET … RANDOMIZE FOR … DEPENDS ON … SETTINGS … APPEND}. */
public record RefreshClause(
        Kind kind,
        Span period,
        Span offset,
        Span randomize,
        List<TableName> dependsOn,
        List<Setting> settings,
        boolean append) {

    /** EVERY follows the calendar; AFTER counts from the end of the last refresh. */
    public enum Kind {
        EVERY,
        AFTER
    }

    /** A length of time; months are kept apart because they differ in length. */
    public record Span(long months, long seconds) {
        public static final Span ZERO = new Span(0, 0);

        /** The length if every month had 28 days. */
        public long shortestSeconds() {
            return months * 28 * 86_400 + seconds;
        }
    }
}
