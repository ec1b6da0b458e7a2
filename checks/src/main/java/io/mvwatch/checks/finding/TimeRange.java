package io.mvwatch.checks.finding;

import java.time.Instant;

/** The instants from {@code from} up to, but not including, {@code to}. */
public record TimeRange(Instant from, Instant to) {
    public boolean overlaps(TimeRange other) {
        return from.isBefore(other.to) && other.from.isBefore(to);
    }
}
