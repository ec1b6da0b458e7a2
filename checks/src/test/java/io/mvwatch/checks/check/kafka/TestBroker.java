package io.mvwatch.checks.check.kafka;

import io.mvwatch.sandbox.testing.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A real single-node Kafka on loopback, in a JVM of its own so that it can be killed. */
final class TestBroker implements AutoCloseable {
    static final String PASSWORD = "open-sesame";

    private final Path config;
    private final String address;
    private final String securedAddress;
    private final Path certificate;
    private @Nullable Process process;

    TestBroker(Path directory) throws IOException {
        address = "127.0.0.1:" + freePort();
        securedAddress = "127.0.0.1:" + freePort();
        Certificates keys = Certificates.selfSigned(directory, "broker");
        certificate = keys.certificate();
        String controller = "127.0.0.1:" + freePort();
        config = Files.writeString(directory.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%2$s
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s,SASL_SSL://%4$s
                advertised.listeners=PLAINTEXT://%1$s,SASL_SSL://%4$s
                ssl.keystore.type=PEM
                ssl.keystore.location=%5$s
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_mvwatch="%6$s";
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
                log.dirs=%3$s
                auto.create.topics.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                broker.session.timeout.ms=3000
                broker.heartbeat.interval.ms=500
                """.formatted(
                        address, controller, directory.resolve("data"), securedAddress, keys.both(), PASSWORD));
        start();
    }

    /** The broker's own JVM. When its standard input ends it removes its files and halts, and so never outlives the tests. */
    public static void main(String[] arguments) throws IOException {
        new Thread(() -> {
                    StorageTool.execute(
                            new String[] {"format", "-g", "-t", "bXZ3YXRjaC10ZXN0LWthZg", "-c", arguments[0]},
                            System.out);
                    Kafka.main(arguments);
                })
                .start();
        System.in.readAllBytes();
        try {
            Utils.delete(Path.of(arguments[0]).getParent().toFile());
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    String address() {
        return address;
    }

    /** The listener that takes TLS, and the user {@code mvwatch} by SASL. */
    String securedAddress() {
        return securedAddress;
    }

    Path certificate() {
        return certificate;
    }

    void start() throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TestBroker.class.getName(),
                        config.toString())
                .redirectErrorStream(true)
                .redirectOutput(config.resolveSibling("broker.log").toFile())
                .start();
    }

    void createTopic(String topic, int partitions) {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", address, "default.api.timeout.ms", 120_000));
    }

    /** Ends the retention of the first partition's messages before an offset. */
    void deleteBefore(String topic, long offset) {
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(
                            new TopicPartition(topic, 0),
                            org.apache.kafka.clients.admin.RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    /** Sends the messages to the topic's first partition. */
    void send(String topic, List<String> messages) {
        send(topic, 0, messages);
    }

    void send(String topic, int partition, List<String> messages) {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "enable.idempotence", false),
                new StringSerializer(),
                new StringSerializer())) {
            messages.forEach(message -> producer.send(new ProducerRecord<>(topic, partition, null, message)));
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
