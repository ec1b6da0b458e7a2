package io.mvwatch.checks.check.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads ranges of offsets with a consumer that is assigned its partitions, has no group, and so can commit nothing. */
final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private final BrokerAccess access;
    private final KafkaConsumer<byte[], byte[]> consumer;

    TopicReader(BrokerAccess access) {
        this.access = access;
        Map<String, Object> properties = access.clientProperties();
        properties.keySet().removeIf(name -> name.startsWith("group."));
        // librdkafka, and so ClickHouse, reads only committed transactions by default.
        properties.putAll(Map.of(
                "enable.auto.commit",
                false,
                "allow.auto.create.topics",
                false,
                "auto.offset.reset",
                "none",
                "isolation.level",
                "read_committed"));
        consumer = guarded(
                access,
                () -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** What the group has committed and the topic still holds. */
    List<Span> committed(List<Position> positions) {
        Map<TopicPartition, Long> ends = new LinkedHashMap<>();
        positions.forEach(
                position -> ends.put(new TopicPartition(position.topic(), position.partition()), position.offset()));
        Map<TopicPartition, Long> starts = guarded(access, () -> consumer.beginningOffsets(ends.keySet()));
        return ends.entrySet().stream()
                .map(end -> new Span(end.getKey(), starts.getOrDefault(end.getKey(), 0L), end.getValue()))
                .toList();
    }

    /** The span from its first message that is stamped at or after a time. */
    Span since(Span span, Instant time) {
        OffsetAndTimestamp first = guarded(
                        access, () -> consumer.offsetsForTimes(Map.of(span.partition(), time.toEpochMilli())))
                .get(span.partition());
        return span.startingAt(first == null ? span.to() : first.offset());
    }

    /** Hands over messages until {@code taker} refuses one, and returns the span of those that it took. */
    Span read(Span span, Predicate<ConsumerRecord<byte[], byte[]>> taker) {
        return guarded(access, () -> {
            consumer.assign(List.of(span.partition()));
            consumer.seek(span.partition(), span.from());
            Instant deadline = Instant.now().plus(BrokerAccess.PATIENCE);
            while (consumer.position(span.partition()) < span.to()) {
                for (ConsumerRecord<byte[], byte[]> message : consumer.poll(POLL)) {
                    if (message.offset() < span.to() && !taker.test(message)) {
                        return new Span(span.partition(), span.from(), message.offset());
                    }
                    deadline = Instant.now().plus(BrokerAccess.PATIENCE);
                }
                if (Instant.now().isAfter(deadline)) {
                    throw new KafkaException("no message arrived from " + span.partition());
                }
            }
            return span;
        });
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private static <T> T guarded(BrokerAccess access, Supplier<T> request) {
        try {
            return request.get();
        } catch (KafkaException failed) {
            throw new BrokerFailure(access, failed);
        }
    }
}
