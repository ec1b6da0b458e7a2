package io.mvwatch.agent.cli;

import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Status;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags as people type them. */
final class Converters {
    private Converters() {}

    /** A number of rows, with or without separators. */
    static final class Rows implements ITypeConverter<Long> {
        @Override
        public Long convert(String typed) {
            if (!typed.matches("\\d{1,15}|\\d{1,3}([,_]\\d{3}){1,4}") || typed.matches("[0,_]+")) {
                throw new TypeConversionException("'" + typed + "' is not a whole number above 0");
            }
            return Long.parseLong(typed.replaceAll("[,_]", ""));
        }
    }

    static final class FailOn implements ITypeConverter<Status> {
        @Override
        public Status convert(String typed) {
            return Labelled.parse(Status.class, typed.toLowerCase(Locale.ROOT))
                    .filter(status -> status != Status.HEALTHY)
                    .orElseThrow(() -> new TypeConversionException(
                            "'" + typed + "' is not one of failing, at-risk and unverified"));
        }
    }

    /** A date, or a date and time, which is UTC unless it has an offset. */
    static final class Time implements ITypeConverter<Instant> {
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

        @Override
        public Instant convert(String typed) {
            try {
                return OffsetDateTime.parse(typed.strip().replaceFirst(" ", "T"), FORMAT)
                        .toInstant();
            } catch (DateTimeParseException malformed) {
                throw new TypeConversionException(
                        "'" + typed + "' is not a time such as 2026-01-31 or '2026-01-31 12:00:00'");
            }
        }
    }
}
