package io.mvwatch.checks.check.kafka;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Asks a configured cluster for offsets. It changes nothing there, and joins no group. */
final class Broker implements AutoCloseable {
    private final BrokerAccess access;
    private final Admin admin;
    private @Nullable BrokerFailure silence;

    Broker(BrokerAccess access) {
        this.access = access;
        try {
            admin = Admin.create(access.clientProperties());
        } catch (KafkaException refused) {
            throw new BrokerFailure(access, refused);
        }
    }

    /** The group's positions in the partitions of the table's topics for which it has committed an offset. */
    List<Position> positions(KafkaTable table) {
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>(
                await(() -> admin.listConsumerGroupOffsets(table.group()).partitionsToOffsetAndMetadata()));
        committed
                .entrySet()
                .removeIf(entry -> entry.getValue() == null
                        || !subscribes(table, entry.getKey().topic()));
        Map<TopicPartition, OffsetSpec> latest =
                committed.keySet().stream().collect(Collectors.toMap(key -> key, key -> OffsetSpec.latest()));
        Map<TopicPartition, ListOffsetsResult.ListOffsetsResultInfo> ends =
                await(() -> admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all());
        return committed.entrySet().stream()
                .map(entry -> new Position(
                        entry.getKey().topic(),
                        entry.getKey().partition(),
                        entry.getValue().offset(),
                        Objects.requireNonNull(ends.get(entry.getKey())).offset()))
                .sorted(Comparator.comparing(Position::topic).thenComparingInt(Position::partition))
                .toList();
    }

    /** How many consumers the table's group has now, on all servers. */
    int members(KafkaTable table) {
        return await(() -> admin.describeConsumerGroups(List.of(table.group())).all()).values().stream()
                .mapToInt(group -> group.members().size())
                .sum();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /** To librdkafka a topic that begins with ^ is a pattern. */
    private static boolean subscribes(KafkaTable table, String topic) {
        return table.topics().stream().anyMatch(each -> each.equals(topic) || each.startsWith("^"));
    }

    /** A cluster that did not answer is not waited for again. */
    private <T> T await(Supplier<KafkaFuture<T>> request) {
        if (silence != null) {
            throw silence;
        }
        try {
            return request.get().get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new BrokerFailure(access, interrupted);
        } catch (java.util.concurrent.ExecutionException failed) {
            BrokerFailure failure = new BrokerFailure(access, failed);
            if (failed.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                silence = failure;
            }
            throw failure;
        }
    }
}
