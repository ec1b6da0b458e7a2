package io.mvwatch.checks.check.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.check.system.WholeAudit;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicReplayTest {
    private static final TestBroker BROKER = KafkaFixture.BROKER;
    private static final AuditOptions OPTIONS = WholeAudit.QUICK.withSystemChecks(
            SystemCheckOptions.DEFAULT.withKafka(KafkaFixture.withBroker(1_000).withStallAfter(Duration.ofMinutes(5))));
    private static final String WITH_OFFSETS = """
            CREATE TABLE stored (id UInt64, part UInt32, place UInt64, sent Nullable(DateTime64(3)), loaded DateTime) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW pump TO stored AS
            SELECT id, _partition AS part, _offset AS place, _timestamp_ms AS sent, now() AS loaded FROM queue WHERE id % 10 != 9""";

    @AutoClose
    private final TestDatabase database = TestDatabase.create(KafkaFixture.SERVER);

    private final String topic = database.name();

    @Test
    void storedOffsetsShowHolesAndRepeatsButNotWhatWasFilteredOrUnparsable() {
        BROKER.createTopic(topic, 2);
        KafkaFixture.createQueue(database, "id UInt64", ", kafka_skip_broken_messages = 5");
        database.execute(WITH_OFFSETS);
        consume(
                Stream.of(KafkaFixture.ids(0, 20), List.of("{\"id\":\"x\"}"), KafkaFixture.ids(20, 40))
                        .flatMap(List::stream)
                        .toList(),
                41);

        ViewReport healthy = audit();
        assertThat(WholeAudit.verdict(healthy)).as("%s", healthy).isEqualTo("healthy");
        assertThat(healthy.verification())
                .extracting(Verification::method, Verification::sourceRows, Verification::coverage)
                .containsExactly(Method.REPLAY, 40L, 1.0);
        assertThat(WholeAudit.of(database, "pump", OPTIONS.withDepth(false, MethodChoice.AUTO, 10))
                        .verification()
                        .sourceRows())
                .isEqualTo(10);

        database.execute(
                "CREATE TABLE kept ENGINE = Memory AS SELECT * FROM stored WHERE id = 5; DELETE FROM stored WHERE id = 5");
        ViewReport hole = audit();
        assertThat(WholeAudit.verdict(hole)).isEqualTo("failing missing-rows");
        assertThat(hole.findings().get(0).evidence().difference().examples().rows())
                .singleElement()
                .asString()
                .startsWith("[5, 0, 5,");

        database.execute("INSERT INTO stored SELECT * FROM kept; INSERT INTO stored SELECT * FROM kept");
        assertThat(WholeAudit.verdict(audit())).isEqualTo("failing surplus-rows");

        database.execute("OPTIMIZE TABLE stored FINAL DEDUPLICATE; DELETE FROM stored WHERE id < 3");
        assertThat(WholeAudit.verdict(audit())).isEqualTo("healthy");
        try (Admin admin = BROKER.admin()) {
            assertThat(admin.listGroups()
                            .all()
                            .toCompletionStage()
                            .toCompletableFuture()
                            .join())
                    .allMatch(group -> group.groupId().startsWith("test_"));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"CSV | %d,\"dock, %d\"", "TSV | %d\tdock %d"})
    void aRollupWithoutOffsetsMustHoldAtLeastWhatTheMessagesGive(String format, String message) {
        BROKER.createTopic(topic, 1);
        KafkaFixture.createQueue(database, "id UInt64, dock String", format, "");
        database.execute(
                "CREATE TABLE stored (dock String, trips UInt64) ENGINE = SummingMergeTree ORDER BY dock;"
                        + "INSERT INTO stored VALUES ('backfilled', 7);"
                        + "CREATE MATERIALIZED VIEW pump TO stored AS SELECT dock, count() AS trips FROM queue GROUP BY dock; SELECT sleep(1)");
        consume(
                IntStream.range(0, 30)
                        .mapToObj(id -> message.formatted(id, id % 3))
                        .toList(),
                30);

        ViewReport healthy = audit();
        assertThat(WholeAudit.verdict(healthy)).as("%s", healthy).isEqualTo("healthy");

        database.execute("DELETE FROM stored WHERE dock LIKE '%2'");
        assertThat(WholeAudit.verdict(audit())).isEqualTo("failing missing-rows");
    }

    @Test
    void whatMayHaveExpiredOrCannotBeReplayedIsUnverified() {
        BROKER.createTopic(topic, 1);
        KafkaFixture.createQueue(database, "id UInt64", "");
        database.execute(
                "CREATE TABLE stored (id UInt64, day Date) ENGINE = MergeTree ORDER BY id TTL day + INTERVAL 5 DAY;"
                        + "CREATE MATERIALIZED VIEW pump TO stored AS SELECT id, toDate(if(id < 5, '2001-01-01', '2099-01-01')) AS day FROM queue; SELECT sleep(1)");
        consume(KafkaFixture.ids(0, 10), 10);
        database.execute("OPTIMIZE TABLE stored FINAL");

        assertThat(audit().verification().reason()).contains("may have expired");
        ViewReport withoutBroker = WholeAudit.of(database, "pump", WholeAudit.QUICK);
        assertThat(withoutBroker.status()).isEqualTo(Status.UNVERIFIED);
        assertThat(withoutBroker.consumer().messagesRead()).isEqualTo(10);
    }

    private void consume(List<String> messages, long offset) {
        BROKER.send(topic, messages);
        Watcher watcher = new Watcher(database, OPTIONS.systemChecks());
        watcher.until(systemChecks -> systemChecks
                .consumers()
                .get(watcher.name("pump"))
                .partitions()
                .contains(new ConsumerState.Partition(topic, 0, offset, 0L)));
    }

    private ViewReport audit() {
        return WholeAudit.of(database, "pump", OPTIONS);
    }
}
