package io.mvwatch.checks.finding;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state of a refreshable view's schedule; {@code status} is ClickHouse's own word. */
public record RefreshState(
        String schedule,
        String status,
        @Nullable Instant lastAttempt,
        @Nullable Instant lastSuccess,
        @Nullable Long lastDurationMillis,
        @Nullable Instant nextDue,
        boolean lastAttemptFailed) {}
