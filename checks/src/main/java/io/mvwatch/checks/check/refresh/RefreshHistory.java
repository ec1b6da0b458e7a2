package io.mvwatch.checks.check.refresh;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is remembered of a view's refreshes, since a restart makes the server forget them. */
public record RefreshHistory(Instant lastSuccess, List<Long> durationsMillis) {
    private static final int KEPT = 9;

    /** The history after a look at the server. */
    static @Nullable RefreshHistory after(@Nullable RefreshHistory earlier, RefreshRow row) {
        Instant success = Instant.ofEpochSecond(row.succeededAt());
        if (row.succeededAt() == 0 || (earlier != null && !success.isAfter(earlier.lastSuccess()))) {
            return earlier;
        }
        List<Long> durations = new ArrayList<>(earlier == null ? List.of() : earlier.durationsMillis());
        durations.add(row.successMillis());
        return new RefreshHistory(
                success, List.copyOf(durations.subList(Math.max(0, durations.size() - KEPT), durations.size())));
    }

    long lastMillis() {
        return durationsMillis.get(durationsMillis.size() - 1);
    }

    Duration usualDuration() {
        return Duration.ofMillis(durationsMillis.stream().sorted().toList().get(durationsMillis.size() / 2));
    }
}
