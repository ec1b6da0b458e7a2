package io.mvwatch.checks.clickhouse;

import java.time.Duration;

/** What each query may cost the server. */
public record QueryLimits(Duration time, long memoryBytes, int threads) {
    public static final QueryLimits DEFAULT = new QueryLimits(Duration.ofMinutes(2), 4L << 30, 4);
}
