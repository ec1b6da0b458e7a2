package io.mvwatch.agent.config;

import io.mvwatch.checks.check.kafka.BrokerAccess;
import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.check.system.ActivityOptions;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code kafka}, {@code refresh} and {@code activity}: the thresholds of the cheap checks. */
final class SystemCheckSections {
    private SystemCheckSections() {}

    static SystemCheckOptions read(Value root) {
        return new SystemCheckOptions(
                kafka(root.get("kafka").allowing("stall-after", "lag-messages", "brokers")),
                root.get("refresh")
                        .allowing("grace")
                        .get("grace")
                        .or(SystemCheckOptions.DEFAULT.refreshGrace(), Value::duration),
                activity(root.get("activity")
                        .allowing("log-window", "stale-after", "growth-interval", "disk-full-share", "disk-reserve")));
    }

    private static KafkaOptions kafka(Value kafka) {
        KafkaOptions usual = KafkaOptions.DEFAULT;
        return new KafkaOptions(
                kafka.get("stall-after").or(usual.stallAfter(), Value::duration),
                kafka.get("lag-messages").or(usual.lagMessages(), value -> value.number(1, Long.MAX_VALUE)),
                kafka.get("brokers").items().stream()
                        .map(SystemCheckSections::broker)
                        .toList());
    }

    private static BrokerAccess broker(Value entry) {
        entry.allowing("servers", "tables", "properties");
        if (entry.get("servers").items().isEmpty()) {
            throw entry.get("servers").wrong("is required");
        }
        for (Value server : entry.get("servers").items()) {
            if (!server.text().matches("[^\\s,/]+:\\d{1,5}")) {
                throw server.wrong("must be host:port; several go in a list");
            }
        }
        Map<String, String> properties = new TreeMap<>();
        entry.get("properties")
                .entries()
                .forEach((name, value) -> properties.put(name, value.secret().reveal()));
        return new BrokerAccess(
                entry.get("servers").texts(), entry.get("tables").texts(), properties);
    }

    private static ActivityOptions activity(Value activity) {
        ActivityOptions usual = ActivityOptions.DEFAULT;
        return new ActivityOptions(
                activity.get("log-window").or(usual.logWindow(), Value::positiveDuration),
                activity.get("stale-after").or(usual.staleAfter(), Value::positiveDuration),
                activity.get("growth-interval").or(usual.growthInterval(), Value::positiveDuration),
                activity.get("disk-full-share").or(usual.diskFullShare(), Value::share),
                activity.get("disk-reserve").or(usual.diskReserveBytes(), Value::bytes));
    }
}
