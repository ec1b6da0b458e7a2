package io.mvwatch.checks.connection;

import java.time.Duration;

/** What each query may cost the server. */
public record Limits(Duration time, long memoryBytes, int threads) {
    public static final Limits DEFAULT = new Limits(Duration.ofMinutes(2), 4L << 30, 4);
}
