package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.web.WebSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the {@code agent} command needs. */
public record AgentConfiguration(
        AuditConfiguration audits,
        Duration interval,
        Map<String, Hours> hours,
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
        AuditConfiguration audits = AuditConfiguration.read(file, overrides.connection());
        List<String> servers = audits.servers().stream().map(ServerEntry::name).toList();
        return new AgentConfiguration(
                audits,
                requireNonNullElse(
                        overrides.interval(), root.get("interval").or(Duration.ofMinutes(1), Value::positiveDuration)),
                servers.stream()
                        .collect(toMap(server -> server, server -> Hours.read(root.get("hours"), server, servers))),
                dataDirectory(file, overrides.dataDirectory()),
                root.get("retention").or(Duration.ofDays(90), Value::positiveDuration),
                root.get("blind-after").or(Duration.ofMinutes(5), Value::duration),
                WebSection.read(root.get("web"), overrides.port()),
                receivers,
                named(root.get("reports"), entry -> ReportSchedule.read(entry, receiverNames)));
    }

    public static Path dataDirectory(ConfigurationFile file, @Nullable Path flag) {
        return requireNonNullElse(flag, file.root().get("data-dir").or(Path.of("mvwatch-data"), Value::path));
    }

    public Hours hoursOf(String server) {
        return requireNonNull(hours.get(server));
    }

    /** The settings that match nothing, given the qualified names of all views on the servers that could be read. */
    public List<String> warnings(Map<String, List<String>> viewsByServer) {
        ViewRules rules = audits.views();
        boolean complete = viewsByServer.keySet().containsAll(hours.keySet());
        List<Map<String, String>> labels = new ArrayList<>();
        viewsByServer.forEach((server, views) -> views.stream()
                .filter(rules::wants)
                .forEach(view -> labels.add(rules.of(server, view).labels())));
        List<String> warnings = new ArrayList<>(complete ? rules.unmatched(viewsByServer) : List.of());
        for (Receiver receiver : receivers) {
            boolean matches =
                    complete ? labels.stream().anyMatch(receiver::wantsViewWith) : rules.canGive(receiver.labels());
            if (!receiver.labels().isEmpty() && !matches) {
                warnings.add("The receiver %s will hear of no finding, since no audited view has the labels %s."
                        .formatted(receiver.name(), receiver.labels()));
            }
        }
        return warnings;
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
