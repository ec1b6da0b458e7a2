package io.mvwatch.checks.check.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A Kafka cluster that the user lets mvwatch read. It serves the Kafka tables whose broker list names one of its servers.
 *
 * @param servers each as {@code host:port}; no other address is ever used to bootstrap
 * @param tables further tables that it serves, as {@code database.name}
 * @param properties passed to the Kafka client as they are, for SASL and TLS
 */
public record BrokerAccess(List<String> servers, List<String> tables, Map<String, String> properties) {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    Map<String, Object> clientProperties() {
        Map<String, Object> all = new HashMap<>();
        all.put("client.id", "mvwatch");
        all.put("request.timeout.ms", (int) PATIENCE.toMillis() / 2);
        all.put("default.api.timeout.ms", (int) PATIENCE.toMillis());
        all.put("enable.metrics.push", false);
        all.putAll(properties);
        all.put("bootstrap.servers", String.join(",", servers));
        return all;
    }

    /** Without the properties, which hold passwords. */
    @Override
    public String toString() {
        return String.join(",", servers);
    }
}
