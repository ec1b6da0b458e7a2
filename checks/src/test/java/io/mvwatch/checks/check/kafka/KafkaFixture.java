package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.audit.RecordedCatalog;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A broker, and a ClickHouse that reports librdkafka's statistics, for all Kafka tests. They end with the JVM. */
final class KafkaFixture {
    static final Duration STALL_AFTER = Duration.ofSeconds(2);
    static final TestBroker BROKER = startBroker();
    static final Sandbox SERVER =
            Sandbox.start(SandboxOptions.defaults().withServerConfig("""
            <clickhouse>
              <kafka>
                <statistics_interval_ms>300</statistics_interval_ms>
                <session_timeout_ms>4000</session_timeout_ms>
                <heartbeat_interval_ms>200</heartbeat_interval_ms>
                <reconnect_backoff_max_ms>500</reconnect_backoff_max_ms>
                <topic_metadata_refresh_interval_ms>1000</topic_metadata_refresh_interval_ms>
              </kafka>
              <macros><site>north</site></macros>
                %s
            </clickhouse>""".formatted(RecordedCatalog.CLUSTER)));

    private KafkaFixture() {}

    /** The table {@code queue}, on a topic and in a group that are both named after the database. */
    static void createQueue(TestDatabase database, String columns, String moreSettings) {
        createQueue(database, columns, "JSONEachRow", moreSettings);
    }

    static void createQueue(TestDatabase database, String columns, String format, String moreSettings) {
        database.execute(
                "CREATE TABLE queue (" + columns + ") ENGINE = Kafka('" + BROKER.address() + "', '" + database.name()
                        + "', '{database}', '" + format
                        + "') SETTINGS kafka_flush_interval_ms = 200, kafka_poll_timeout_ms = 100"
                        + moreSettings);
    }

    static KafkaOptions withBroker(long lagMessages) {
        return new KafkaOptions(
                STALL_AFTER, lagMessages, List.of(new BrokerAccess(List.of(BROKER.address()), List.of(), Map.of())));
    }

    static List<String> ids(int from, int to) {
        return IntStream.range(from, to).mapToObj(id -> "{\"id\":" + id + "}").toList();
    }

    private static TestBroker startBroker() {
        try {
            return new TestBroker(Files.createTempDirectory("mvwatch-kafka-"));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
