package io.mvwatch.checks.check.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.RecordedCatalog;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.check.system.WholeAudit;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Two Kafka tables in one consumer group, each with one of the topic's two partitions, stand for two servers. */
class SharedGroupTest {
    private static final TestBroker BROKER = KafkaFixture.BROKER;
    private static final AuditOptions OPTIONS =
            WholeAudit.QUICK.withSystemChecks(SystemCheckOptions.DEFAULT.withKafka(KafkaFixture.withBroker(1_000)));
    private static final String PUMP =
            "CREATE MATERIALIZED VIEW pump TO stored AS SELECT id, _partition AS part, _offset AS place FROM queue";

    @AutoClose
    private final TestDatabase here = TestDatabase.create(KafkaFixture.SERVER);

    @AutoClose
    private final TestDatabase there = TestDatabase.create(KafkaFixture.SERVER);

    private final String topic = here.name();

    @Test
    void replicasMustHoldAllMessagesAndAShardOnlyItsOwn() {
        consumeInBoth();
        try (FaultyProxy replica = RecordedCatalog.before(KafkaFixture.SERVER, "Replicated");
                FaultyProxy cloud = RecordedCatalog.before(KafkaFixture.SERVER, "Shared")) {
            RecordedCatalog.listReplicas(KafkaFixture.SERVER, topic, "absolute_delay", "0");
            assertThat(verdict(here.url())).as("a shard").isEqualTo("unverified");

            here.execute("INSERT INTO stored SELECT * FROM " + there.name() + ".stored");
            assertThat(verdict(replica.url())).as("a replica").isEqualTo("healthy");

            here.execute(
                    "DELETE FROM stored WHERE place = 5 AND part IN (SELECT part FROM " + there.name() + ".stored)");
            assertThat(verdict(replica.url()))
                    .as("a replica that lacks a message of the other")
                    .isEqualTo("failing missing-rows");
            assertThat(verdict(cloud.url())).isEqualTo("failing missing-rows");
            assertThat(verdict(here.url()))
                    .as("a shard that lacks only the other's")
                    .isEqualTo("unverified");
        }

        here.execute("DELETE FROM stored WHERE place = 5");
        assertThat(verdict(here.url())).as("a shard that lacks one of its own").isEqualTo("failing missing-rows");

        there.execute("DROP VIEW pump; DROP TABLE queue SYNC");
        awaitPartitions(here, 2);
        assertThat(verdict(here.url())).as("a shard while the other is down").isEqualTo("unverified");
    }

    private void consumeInBoth() {
        BROKER.createTopic(topic, 2);
        KafkaFixture.createQueue(here, "id UInt64", "");
        there.execute(
                "CREATE TABLE queue (id UInt64) ENGINE = Kafka('%s', '%s', '%2$s', 'JSONEachRow') SETTINGS kafka_flush_interval_ms = 200, kafka_poll_timeout_ms = 100"
                        .formatted(BROKER.address(), topic));
        for (TestDatabase server : List.of(here, there)) {
            server.execute("CREATE TABLE stored (id UInt64, part UInt32, place UInt64) ENGINE = MergeTree ORDER BY id;"
                    + PUMP);
        }
        awaitPartitions(here, 1);
        awaitPartitions(there, 1);
        Uninterruptibles.sleepUninterruptibly(KafkaFixture.STALL_AFTER.plusSeconds(2));
        BROKER.send(topic, 0, KafkaFixture.ids(0, 10));
        BROKER.send(topic, 1, KafkaFixture.ids(10, 20));
        Watcher watcher = new Watcher(here, OPTIONS.systemChecks());
        watcher.until(round -> round.consumers().get(watcher.name("pump")).partitions().stream()
                        .filter(partition -> Long.valueOf(10).equals(partition.offset())
                                && Long.valueOf(0).equals(partition.lag()))
                        .count()
                == 2);
    }

    private static void awaitPartitions(TestDatabase server, int count) {
        new Watcher(server, SystemCheckOptions.DEFAULT)
                .until(round -> server.query(
                                "SELECT length(assignments.topic) FROM system.kafka_consumers WHERE database = currentDatabase()")
                        .equals(count + "\n"));
    }

    private String verdict(String url) {
        return WholeAudit.verdict(WholeAudit.at(url, new TableName(topic, "pump"), OPTIONS));
    }
}
