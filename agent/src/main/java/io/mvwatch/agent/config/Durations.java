package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads durations such as {@code 90s}, {@code 5m} and {@code 1h30m}. */
public final class Durations {
    private static final String PART = "(\\d{1,6}) ?(ms|s|m|h|d|w) ?";
    private static final Map<String, Duration> UNITS = Map.of(
            "ms", Duration.ofMillis(1),
            "s", Duration.ofSeconds(1),
            "m", Duration.ofMinutes(1),
            "h", Duration.ofHours(1),
            "d", Duration.ofDays(1),
            "w", Duration.ofDays(7));

    private Durations() {}

    public static Duration parse(String text) {
        if (!text.matches("(" + PART + "){1,6}")) {
            throw new IllegalArgumentException("write a number and a unit, such as 30s, 5m, 12h or 90d");
        }
        return Pattern.compile(PART)
                .matcher(text)
                .results()
                .map(part -> requireNonNull(UNITS.get(part.group(2))).multipliedBy(Long.parseLong(part.group(1))))
                .reduce(Duration.ZERO, Duration::plus);
    }
}
