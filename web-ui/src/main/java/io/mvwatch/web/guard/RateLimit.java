package io.mvwatch.web.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Allows a burst of actions, then one every two seconds. It is one limit for all clients: the cost falls on one ClickHouse. */
final class RateLimit {
    static final Duration SPACING = Duration.ofSeconds(2);
    private static final int BURST = 20;

    private final Clock clock;
    private Instant paidUntil = Instant.EPOCH;

    RateLimit(Clock clock) {
        this.clock = clock;
    }

    synchronized boolean allows() {
        Instant now = clock.instant();
        Instant next = (paidUntil.isAfter(now) ? paidUntil : now).plus(SPACING);
        if (next.isAfter(now.plus(SPACING.multipliedBy(BURST)))) {
            return false;
        }
        paidUntil = next;
        return true;
    }
}
