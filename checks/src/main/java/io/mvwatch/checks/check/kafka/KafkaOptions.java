package io.mvwatch.checks.check.kafka;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Thresholds of the Kafka checks, and the brokers that mvwatch may contact.
 *
 * @param stallAfter how long a fault must last to count as a stall
 * @param lagMessages the smallest lag that is reported
 */
public record KafkaOptions(Duration stallAfter, long lagMessages, List<BrokerAccess> brokers) {
    public static final KafkaOptions DEFAULT = new KafkaOptions(Duration.ofMinutes(5), 100_000, List.of());

    public KafkaOptions withStallAfter(Duration duration) {
        return new KafkaOptions(duration, lagMessages, brokers);
    }

    Optional<BrokerAccess> accessTo(KafkaTable table) {
        return brokers.stream()
                .filter(access -> access.tables().contains(table.name().toString()))
                .findFirst()
                .or(() -> brokers.stream()
                        .filter(access -> !Collections.disjoint(access.servers(), table.brokers()))
                        .findFirst());
    }
}
