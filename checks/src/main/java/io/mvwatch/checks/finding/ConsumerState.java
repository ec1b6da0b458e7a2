package io.mvwatch.checks.finding;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of the Kafka table that feeds a view. */
public record ConsumerState(
        String table,
        int consumers,
        long messagesRead,
        @Nullable Instant lastPoll,
        @Nullable Instant lastCommit,
        List<Partition> partitions) {

    /** Offset and lag are absent where neither ClickHouse nor a configured broker tells them. */
    public record Partition(
            String topic,
            int partition,
            @Nullable Long offset,
            @Nullable Long lag) {}
}
