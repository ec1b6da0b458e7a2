package io.mvwatch.checks.check.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.check.system.WholeAudit;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

        assertThat(WholeAudit.verdict(audit()))
                .as("the rows that are due are left out on both sides")
                .isEqualTo("healthy");

        database.execute(
                "ALTER TABLE stored ADD COLUMN loaded DateTime DEFAULT now(); ALTER TABLE stored MODIFY TTL loaded + INTERVAL 5 DAY");
        assertThat(audit().verification().reason()).contains("may have expired");
        ViewReport withoutBroker = WholeAudit.of(database, "pump", WholeAudit.QUICK);
        assertThat(withoutBroker.status()).isEqualTo(Status.UNVERIFIED);
        assertThat(withoutBroker.consumer().messagesRead()).isEqualTo(10);
    }

    @Test
    void aBrokerIsReadThroughTlsAndSasl() {
        BROKER.createTopic(topic, 1);
        KafkaFixture.createQueue(database, "id UInt64", "");
        database.execute(WITH_OFFSETS);
        consume(KafkaFixture.ids(0, 10), 10);

        assertThat(WholeAudit.verdict(secured(TestBroker.PASSWORD, true))).isEqualTo("healthy");
        ViewReport refused = secured("guessed", true);
        assertThat(refused.verification().reason()).contains("Invalid username or password");
        assertThat(refused.toString()).doesNotContain("guessed");
        assertThat(secured(TestBroker.PASSWORD, false).verification().reason()).contains("certification path");

        database.execute("DELETE FROM stored WHERE id = 5");
        assertThat(WholeAudit.verdict(secured(TestBroker.PASSWORD, true))).isEqualTo("failing missing-rows");
    }

    @Test
    void aFindingOutlivesItsOffsetsUntilTheyAgree() {
        BROKER.createTopic(topic, 1);
        KafkaFixture.createQueue(database, "id UInt64", "");
        database.execute(WITH_OFFSETS);
        consume(KafkaFixture.ids(0, 10), 10);
        database.execute(
                "CREATE TABLE kept ENGINE = Memory AS SELECT * FROM stored WHERE id = 5; DELETE FROM stored WHERE id = 5");
        TargetVerdict lost = next(null, null);
        consume(KafkaFixture.ids(10, 30), 30);
        BROKER.deleteBefore(topic, 3);

        assertThat(codes(next(null, null))).as("without the earlier verdict").isEmpty();
        TargetVerdict stillLost = next(lost, null);
        assertThat(codes(stillLost)).containsExactly(FindingCode.MISSING_ROWS);

        database.execute("INSERT INTO stored SELECT * FROM kept");
        assertThat(codes(next(stillLost, null))).isEmpty();

        database.execute("DELETE FROM stored WHERE id = 5");
        BROKER.deleteBefore(topic, 6);
        TargetVerdict expired = next(stillLost, null);
        assertThat(expired.views().get(0).findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.advice()).contains("no longer holds"));

        database.execute("DELETE FROM stored WHERE id = 25");
        assertThat(codes(next(expired, null))).containsExactly(FindingCode.MISSING_ROWS, FindingCode.MISSING_ROWS);
        assertThat(next(expired, new TimeRange(Instant.EPOCH, Instant.now()))
                        .views()
                        .get(0)
                        .findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.advice()).doesNotContain("no longer holds"));
    }

    @Test
    void aQueueWhoseConsumersAreHiddenIsNeverHealthy() {
        BROKER.createTopic(topic, 1);
        KafkaFixture.createQueue(database, "id UInt64", "");
        database.execute(WITH_OFFSETS);
        consume(KafkaFixture.ids(0, 10), 10);
        try (FaultyProxy proxy = FaultyProxy.before(KafkaFixture.SERVER)) {
            proxy.on(
                    sql -> true,
                    Fault.rewriteSql(
                            sql -> sql.replace("system.kafka_consumers WHERE", "system.kafka_consumers WHERE 0 AND")));

            ViewReport view = WholeAudit.at(proxy.url(), new TableName(topic, "pump"), OPTIONS);
            assertThat(WholeAudit.verdict(view)).isEqualTo("unverified");
            assertThat(view.verification().reason()).contains("shows no consumer");
        }
    }

    /** A replay of the ten newest messages, as the agent's next would be once the last has aged. */
    private TargetVerdict next(TargetVerdict earlier, TimeRange forced) {
        AuditOptions options = OPTIONS.withDepth(false, MethodChoice.AUTO, 10)
                .withWanted(view -> view.database().equals(topic));
        try (Auditor auditor =
                Auditor.open(List.of(ConnectionSettings.of(database.url(), null, null)), null, options)) {
            ClusterSnapshot snapshot = auditor.snapshot();
            TargetVerdict aged = earlier == null
                    ? null
                    : earlier.withViews(
                            view -> view.withVerification(view.verification().unchangedAt(Instant.EPOCH)));
            return auditor.check(snapshot, snapshot.targets().get(0), aged, forced);
        }
    }

    private static List<FindingCode> codes(TargetVerdict verdict) {
        return verdict.views().get(0).findings().stream().map(Finding::code).toList();
    }

    private ViewReport secured(String password, boolean trusted) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "security.protocol", "SASL_SSL",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"mvwatch\" password=\""
                                + password + "\";"));
        if (trusted) {
            properties.putAll(Map.of(
                    "ssl.truststore.type",
                    "PEM",
                    "ssl.truststore.location",
                    BROKER.certificate().toString()));
        }
        BrokerAccess access = new BrokerAccess(List.of(BROKER.securedAddress()), List.of(topic + ".queue"), properties);
        return WholeAudit.of(
                database,
                "pump",
                OPTIONS.withSystemChecks(SystemCheckOptions.DEFAULT.withKafka(
                        new KafkaOptions(Duration.ofMinutes(5), 1_000, List.of(access)))));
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
