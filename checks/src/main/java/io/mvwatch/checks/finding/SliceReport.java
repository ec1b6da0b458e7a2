package io.mvwatch.checks.finding;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One time range of a target's history and what is known of it. Expected and actual rows are the source rows that the
 * target should and does account for, where it keeps a count, and otherwise its own rows.
 *
 * @param range absent if the target has no time key
 * @param differingColumns the columns whose values differ in keys that both sides have
 */
public record SliceReport(
        @Nullable TimeRange range,
        State state,
        long sourceRows,
        long expectedRows,
        long actualRows,
        @Nullable Instant checkedAt,
        List<String> differingColumns) {
    public enum State implements Labelled {
        /** Compared key by key, and unchanged since. */
        AGREES,
        DIFFERS,
        /** Its totals agree, but it has not been compared key by key as it is now. */
        TOTALS_AGREE,
        NOT_CHECKED,
        /** It differed while it was being written, so nothing is known. */
        UNSETTLED,
        /** One side may no longer hold its rows. */
        CANNOT_CHECK
    }

    public SliceReport {
        differingColumns = List.copyOf(requireNonNullElse(differingColumns, List.of()));
    }
}
