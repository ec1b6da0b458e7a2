package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.Durations;
import io.mvwatch.agent.config.Times;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Function;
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
        @Override
        public Instant convert(String typed) {
            return parsed(typed, Times::parse);
        }
    }

    /** A length of time, such as 5m. */
    static final class Span implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String typed) {
            return parsed(typed, Durations::parse);
        }
    }

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String typed) {
            if (!typed.matches("\\d{1,5}") || Integer.parseInt(typed) > 65_535) {
                throw new TypeConversionException("'" + typed + "' is not a port from 0 to 65535");
            }
            return Integer.parseInt(typed);
        }
    }

    private static <T> T parsed(String typed, Function<String, T> parser) {
        try {
            return parser.apply(typed);
        } catch (IllegalArgumentException malformed) {
            throw new TypeConversionException(malformed.getMessage());
        }
    }
}
