package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.web.WebSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the {@code agent} command needs. */
public record AgentConfiguration(
        AuditConfiguration audits,
        Duration interval,
        Path dataDirectory,
        Duration retention,
        Duration blindAfter,
        WebSettings web,
        List<Receiver> receivers,
        List<ReportSchedule> reports) {
    /** What the command line says; it wins over the file. */
    public record Overrides(
            ServerEntry.Overrides connection,
            @Nullable Integer port,
            @Nullable Path dataDirectory,
            @Nullable Duration interval) {}

    public static AgentConfiguration read(ConfigurationFile file, Overrides overrides) {
        Value root = file.root();
        List<Receiver> receivers = named(root.get("receivers"), ReceiverSection::read);
        List<String> receiverNames = receivers.stream().map(Receiver::name).toList();
        return new AgentConfiguration(
                AuditConfiguration.read(file, overrides.connection()),
                requireNonNullElse(
                        overrides.interval(), root.get("interval").or(Duration.ofMinutes(1), Value::positiveDuration)),
                requireNonNullElse(
                        overrides.dataDirectory(), root.get("data-dir").or(Path.of("mvwatch-data"), Value::path)),
                root.get("retention").or(Duration.ofDays(90), Value::positiveDuration),
                root.get("blind-after").or(Duration.ofMinutes(5), Value::duration),
                WebSection.read(root.get("web"), overrides.port()),
                receivers,
                named(root.get("reports"), entry -> ReportSchedule.read(entry, receiverNames)));
    }

    private static <T> List<T> named(Value list, Function<Value, T> reader) {
        Map<String, T> entries = new LinkedHashMap<>();
        for (Value entry : list.items()) {
            T read = reader.apply(entry);
            if (entries.put(entry.get("name").text(), read) != null) {
                throw entry.get("name").wrong("is used by an earlier entry");
            }
        }
        return List.copyOf(entries.values());
    }
}
