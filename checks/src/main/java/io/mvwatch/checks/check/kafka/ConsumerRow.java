package io.mvwatch.checks.check.kafka;

import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/**
 * A row of {@code system.kafka_consumers}. Times are seconds since 1970, and 0 where there is none.
 *
 * @param errorTimes with {@code errorTexts}, the last ten errors
 * @param groupState librdkafka's word for its link to the group's coordinator; empty without statistics
 * @param topicStatistics librdkafka's JSON for each topic; empty without statistics
 */
record ConsumerRow(
        String database,
        String table,
        List<String> topics,
        List<Integer> partitions,
        List<Long> offsets,
        List<Long> errorTimes,
        List<String> errorTexts,
        long polledAt,
        long committedAt,
        long rebalancedAt,
        long messagesRead,
        long revocations,
        long grants,
        List<String> missingTables,
        String groupState,
        long groupStateMillis,
        String topicStatistics) {
    private static final int ERRORS_KEPT = 10;

    record Fault(long time, String text) {
        /** ClickHouse's own exceptions come from parsing or from a view; the rest come from the Kafka client. */
        boolean isOfClickHouse() {
            return text.startsWith("Code: ")
                    || text.contains("while parsing Kafka message")
                    || text.contains("while pushing to view");
        }
    }

    /** Statistics that have not been renewed for ten minutes describe a consumer that has gone. */
    static String query(Set<String> columns, String filter) {
        return """
                WITH if(JSONExtractInt(rdkafka_stat, 'time') > toUnixTimestamp(now()) - 600, rdkafka_stat, '') AS statistics
                SELECT database, table, `assignments.topic` AS topics, `assignments.partition_id` AS partitions,
                    `assignments.current_offset` AS offsets,
                    arrayMap(time -> toUnixTimestamp(time), `exceptions.time`) AS error_times,
                    arrayMap(text -> leftUTF8(splitByString('Stack trace', text)[1], 4000), `exceptions.text`) AS error_texts,
                    toUnixTimestamp(last_poll_time) AS polled_at, toUnixTimestamp(last_commit_time) AS committed_at,
                    toUnixTimestamp(last_rebalance_time) AS rebalanced_at, num_messages_read AS messages_read,
                    num_rebalance_revocations AS revocations, num_rebalance_assignments AS grants, %s AS missing_tables,
                    JSONExtractString(statistics, 'cgrp', 'state') AS group_state,
                    JSONExtractInt(statistics, 'cgrp', 'stateage') AS group_state_millis,
                    JSONExtractRaw(statistics, 'topics') AS topic_statistics
                FROM system.kafka_consumers WHERE %s""".formatted(
                columns.contains("missing_dependencies") ? "arrayFlatten(missing_dependencies)" : "emptyArrayString()",
                filter);
    }

    TableName name() {
        return new TableName(database, table);
    }

    boolean holds(TopicPartition partition) {
        return IntStream.range(0, partitions.size())
                .anyMatch(index -> partition.equals(new TopicPartition(topics.get(index), partitions.get(index))));
    }

    /** Oldest first. */
    List<Fault> faultsSinceCommit() {
        return IntStream.range(0, errorTimes.size())
                .mapToObj(index -> new Fault(errorTimes.get(index), errorTexts.get(index)))
                .filter(fault -> fault.time() > committedAt)
                .sorted(Comparator.comparingLong(Fault::time))
                .toList();
    }

    /** Whether earlier errors since the last commit may have been pushed out of the list. */
    boolean forgotFaults() {
        return faultsSinceCommit().size() >= ERRORS_KEPT;
    }

    /** A spare consumer is a member too: the group gave it an empty share. */
    boolean isGroupMember() {
        return !partitions.isEmpty() || grants > revocations;
    }
}
