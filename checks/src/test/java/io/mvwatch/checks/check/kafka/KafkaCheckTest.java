package io.mvwatch.checks.check.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KafkaCheckTest {
    private static final TestBroker BROKER = KafkaFixture.BROKER;
    private static final String PUMP = "CREATE MATERIALIZED VIEW pump TO stored AS SELECT id FROM queue";
    private static final SystemCheckOptions OPTIONS =
            SystemCheckOptions.DEFAULT.withKafka(KafkaOptions.DEFAULT.withStallAfter(KafkaFixture.STALL_AFTER));

    private final TestDatabase database = TestDatabase.create(KafkaFixture.SERVER);
    private final String topic = database.name();
    private final Watcher watcher = new Watcher(database, OPTIONS);

    @AfterEach
    void neverSelectsFromTheQueue() {
        assertThat(KafkaFixture.SERVER.queries())
                .noneMatch(query -> query.sql().matches("(?s)(SELECT|WITH|DESCRIBE \\().*FROM \\w+\\.queue.*"));
        database.close();
    }

    @Test
    void anIdleTopicASpareConsumerAndAProducerAreQuiet() {
        consumeThree(", kafka_num_consumers = 2");
        database.execute("CREATE TABLE producer AS queue");

        watcher.staysQuiet(Duration.ofSeconds(4));

        ConsumerState state = watcher.round().consumers().get(watcher.name("pump"));
        assertThat(state.consumers()).isEqualTo(2);
        assertThat(state.partitions()).containsExactly(new ConsumerState.Partition(topic, 0, 3L, 0L));
    }

    @Test
    void aPoisonMessageIsNamedUntilItIsSkipped() {
        consumeThree("");
        BROKER.send(topic, List.of("{\"id\":\"secret\"}"));

        Finding stall = stall(watcher, "offset 3 of partition 0 of topic " + topic);
        assertThat(stall.evidence().toString()).contains("secret");
        assertThat(stall.summary() + stall.evidence().withoutRowValues()).doesNotContain("secret");
        assertThat(new Watcher(database, OPTIONS).findings("pump"))
                .extracting(Finding::code)
                .containsExactly(FindingCode.KAFKA_STALLED);
        assertThat(new Watcher(database, SystemCheckOptions.DEFAULT).findings("pump"))
                .isEmpty();

        database.execute("DROP VIEW pump; DROP TABLE queue SYNC");
        KafkaFixture.createQueue(database, "id UInt64", ", kafka_skip_broken_messages = 1");
        database.execute(PUMP);
        BROKER.send(topic, KafkaFixture.ids(3, 4));
        recovers(4);
    }

    @Test
    void aFailingViewDownstreamIsNamedUntilItIsMended() {
        consumeThree("");
        // A batch that is already under way would bypass the new view.
        database.execute("""
                DETACH TABLE queue SYNC;
                CREATE MATERIALIZED VIEW picky ENGINE = Memory AS SELECT throwIf(id = 3) AS refused FROM stored;
                ATTACH TABLE queue""");
        BROKER.send(topic, KafkaFixture.ids(3, 4));

        stall(watcher, "the view " + topic + ".picky throws");

        database.execute("DROP VIEW picky");
        recovers(4);
    }

    @Test
    void aMissingTopicLeavesTheConsumerWithoutPartitions() {
        createPump("");

        stall(watcher, "no partitions");

        BROKER.createTopic(topic, 1);
        BROKER.send(topic, KafkaFixture.ids(0, 1));
        recovers(1);
    }

    @Test
    void aMissingTargetEndsThePollsUntilItIsBack() {
        consumeThree("");
        database.execute("DETACH TABLE stored SYNC");

        stall(watcher, "waits until");

        database.execute("ATTACH TABLE stored");
        BROKER.send(topic, KafkaFixture.ids(3, 4));
        recovers(4);
    }

    @Test
    void aDetachedTableAndALostViewAreStallsOnceTheyLast() {
        consumeThree("");
        Watcher patient = new Watcher(database, SystemCheckOptions.DEFAULT);
        patient.round();
        database.execute("DETACH TABLE queue SYNC");
        assertThat(patient.findings("pump")).isEmpty();

        database.execute(Watcher.advisedStatement(stall(watcher, "detached")));
        BROKER.send(topic, KafkaFixture.ids(3, 4));
        recovers(4);

        database.execute("DROP VIEW pump");
        assertThat(watcher.until(systemChecks -> !systemChecks.abandoned().isEmpty())
                        .abandoned()
                        .get(watcher.name("queue"))
                        .summary())
                .contains("lost its view " + topic + ".pump");
        database.execute(PUMP);
        assertThat(watcher.round().abandoned()).isEmpty();
    }

    @Test
    void aRivalInTheGroupCausesLagAndThenAStall() {
        consumeThree("");
        Watcher withBroker = new Watcher(database, OPTIONS.withKafka(KafkaFixture.withBroker(50)));
        try (KafkaConsumer<String, String> rival = rival()) {
            withBroker.until(systemChecks -> rival.poll(Duration.ofMillis(200)).isEmpty()
                    && !rival.assignment().isEmpty());
            BROKER.send(topic, KafkaFixture.ids(3, 103));

            assertThat(withBroker.findings("pump"))
                    .extracting(Finding::code, Finding::summary)
                    .containsExactly(tuple(FindingCode.KAFKA_LAG, topic + ".queue is 100 messages behind."));
            stall(withBroker, "stands at 3 while the partition has grown to 103");
        }
        recovers(103);
        assertThat(withBroker.findings("pump")).isEmpty();
    }

    @Test
    void endlessRebalancingIsAStallUntilACommit() {
        consumeThree("");
        try (KafkaConsumer<String, String> rival = rival()) {
            watcher.until(systemChecks -> {
                rival.poll(Duration.ofMillis(500));
                rival.enforceRebalance();
                return systemChecks.findings().get(watcher.name("pump")).stream()
                        .anyMatch(finding -> finding.severity() == Severity.CRITICAL
                                && finding.summary().contains("rebalances again"));
            });
        }
        BROKER.send(topic, KafkaFixture.ids(3, 4));
        recovers(4);
    }

    @Test
    void aDeadBrokerIsAStallUntilItReturns() throws IOException {
        consumeThree("");
        BROKER.close();
        try {
            stall(watcher, "reaches none of its brokers");
            BrokerAccess hasty = new BrokerAccess(
                    List.of(BROKER.address()),
                    List.of(),
                    Map.of("request.timeout.ms", "200", "default.api.timeout.ms", "300"));
            assertThat(new Watcher(
                                    database,
                                    OPTIONS.withKafka(new KafkaOptions(KafkaFixture.STALL_AFTER, 1, List.of(hasty))))
                            .round()
                            .leftOut())
                    .anyMatch(omission -> omission.what().equals("kafka-lag")
                            && omission.why().contains(BROKER.address()));
        } finally {
            BROKER.start();
        }
        BROKER.send(topic, KafkaFixture.ids(3, 4));
        recovers(4);
    }

    private void createPump(String settings) {
        KafkaFixture.createQueue(database, "id UInt64", settings);
        database.execute("CREATE TABLE stored (id UInt64) ENGINE = MergeTree ORDER BY id;" + PUMP);
    }

    private void consumeThree(String settings) {
        BROKER.createTopic(topic, 1);
        BROKER.send(topic, KafkaFixture.ids(0, 3));
        createPump(settings);
        recovers(3);
    }

    private void recovers(int ids) {
        watcher.until(systemChecks ->
                systemChecks.findings().get(watcher.name("pump")).isEmpty()
                        && systemChecks.consumers().get(watcher.name("pump")).lastCommit() != null
                        && Integer.parseInt(database.query("SELECT uniqExact(id) FROM stored")
                                        .strip())
                                == ids);
    }

    /** A member that commits nothing, and whose name sorts first, so that the partition goes to it. */
    private KafkaConsumer<String, String> rival() {
        KafkaConsumer<String, String> rival = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        BROKER.address(),
                        "group.id",
                        topic,
                        "client.id",
                        "A-rival",
                        "enable.auto.commit",
                        false),
                new StringDeserializer(),
                new StringDeserializer());
        rival.subscribe(List.of(topic));
        return rival;
    }

    private static Finding stall(Watcher watcher, String inSummary) {
        return watcher.untilFinding("pump", FindingCode.KAFKA_STALLED, Severity.CRITICAL, inSummary);
    }
}
