package io.mvwatch.agent.config;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads a date, or a date and time, which is UTC unless it has an offset. */
public final class Times {
    private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendOffsetId()
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Times() {}

    public static Instant parse(String typed) {
        try {
            return OffsetDateTime.parse(typed.strip().replaceFirst(" ", "T"), FORMAT)
                    .toInstant();
        } catch (DateTimeParseException malformed) {
            throw new IllegalArgumentException(
                    "'" + typed + "' is not a time such as 2026-01-31 or '2026-01-31 12:00:00'", malformed);
        }
    }
}
