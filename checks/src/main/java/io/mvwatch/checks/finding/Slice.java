package io.mvwatch.checks.finding;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One part of a target's history and what is known of it. Expected and actual rows are the source rows that the target
 * should and does account for, where it keeps a count, and otherwise its own rows.
 *
 * @param range absent if the target has no time key
 */
public record Slice(
        @Nullable TimeRange range,
        State state,
        long sourceRows,
        long expectedRows,
        long actualRows,
        @Nullable Instant checkedAt) {
    public enum State implements Labelled {
        AGREES,
        DIFFERS,
        NOT_CHECKED,
        UNSETTLED,
        CANNOT_CHECK
    }
}
