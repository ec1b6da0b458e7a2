package io.mvwatch.checks.check.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** States that take too long to reach on a broker, written as the rows that ClickHouse shows for them. */
class DiagnosisTest {
    private static final long NOW = 1_000_000;
    private static final String ALL_DOWN = "[thrd:broker:9092/1]: 3/3 brokers are down";
    private static final KafkaTable TABLE = new KafkaTable(
            new TableInfo(new TableName("shop", "queue"), "", "Kafka", "", null, List.of(), List.of(), null, Set.of()),
            Map.of());

    @Test
    void oneBrokerOfSeveralMayBeDown() {
        assertThat(stall(consumer("Connect to ipv4#broker:9092 failed", 10, 40), QueueHistory.NONE))
                .isEmpty();
    }

    @Test
    void errorsThatHaveStoppedAreNoStall() {
        assertThat(stall(consumer(ALL_DOWN, 600, 1), QueueHistory.NONE)).isEmpty();
        assertThat(stall(consumer("Code: 252. Too many parts", 600, 1), QueueHistory.NONE))
                .isEmpty();
    }

    @Test
    void anOutageOfUnknownAgeIsOnlyAWarning() {
        assertThat(stall(consumer(ALL_DOWN, 2, 1), QueueHistory.NONE)).contains(Severity.WARNING);
    }

    @Test
    void memoryTellsTheAgeOfAnOutage() {
        assertThat(stall(consumer(ALL_DOWN, 2, 1), QueueHistory.NONE.seen(List.of(), true, NOW - 60)))
                .isEmpty();
        assertThat(stall(consumer(ALL_DOWN, 2, 1), QueueHistory.NONE.seen(List.of(), false, NOW - 400)))
                .contains(Severity.CRITICAL);
    }

    @Test
    void aLagThatStandsStillOrShrinksIsNoAlarm() {
        Lag marker = new Lag(List.of(new Position("rides", 0, 10, 11)), QueueHistory.NONE, NOW);
        QueueHistory later = new QueueHistory(
                List.of(), 0, 0, new QueueHistory.Mark(0, 0), new QueueHistory.Mark(NOW, 900_000), marker.backlogs());
        assertThat(new Lag(marker.positions(), later, NOW + 9_000).stuck()).isEmpty();

        Lag behind = new Lag(List.of(new Position("rides", 0, 20, 500_020)), later, NOW + 60);
        assertThat(behind.finding(TABLE.name(), KafkaOptions.DEFAULT, 10).map(Finding::severity))
                .contains(Severity.INFO);
        assertThat(behind.finding(TABLE.name(), KafkaOptions.DEFAULT, 100_000)).isEmpty();
    }

    @Test
    void onlyAConfiguredClusterIsEverContacted() {
        BrokerAccess access = new BrokerAccess(List.of("ours:9092"), List.of(), Map.of("sasl.jaas.config", "secret"));
        KafkaOptions options = new KafkaOptions(Duration.ZERO, 1, List.of(access));

        assertThat(options.accessTo(new KafkaTable(TABLE.info(), Map.of("kafka_broker_list", "theirs:9092"))))
                .isEmpty();
        assertThat(options.accessTo(
                        new KafkaTable(TABLE.info(), Map.of("kafka_broker_list", "theirs:9092, ours:9092"))))
                .contains(access);
        assertThat(access.clientProperties())
                .containsEntry("bootstrap.servers", "ours:9092")
                .containsEntry("sasl.jaas.config", "secret");
        assertThat(options.toString()).doesNotContain("secret");
    }

    /** An assigned consumer that last committed hours ago, with ten errors that ended {@code age} seconds ago. */
    private static ConsumerRow consumer(String error, long age, long secondsApart) {
        List<Long> times = LongStream.range(0, 10)
                .mapToObj(index -> NOW - age - index * secondsApart)
                .toList();
        return new ConsumerRow(
                "shop",
                "queue",
                List.of("rides"),
                List.of(0),
                List.of(5L),
                times,
                Collections.nCopies(10, error),
                NOW,
                NOW - 10_000,
                0,
                5,
                0,
                1,
                List.of(),
                "",
                0,
                "");
    }

    private static Optional<Severity> stall(ConsumerRow consumer, QueueHistory history) {
        return new Diagnosis(TABLE, List.of(consumer), NOW, 0)
                .symptoms(new QueueHistory.Mark(NOW, 0)).stream()
                        .flatMap(symptom -> symptom.finding(TABLE.name(), history, NOW, Duration.ofMinutes(5)).stream())
                        .map(Finding::severity)
                        .findFirst();
    }
}
