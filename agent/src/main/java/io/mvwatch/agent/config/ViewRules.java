package io.mvwatch.agent.config;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.metrics.Metrics;
import io.mvwatch.checks.finding.FindingCode;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which views are audited, and the overrides for some. Where several entries match a view, later ones win. */
public final class ViewRules {
    /** All that the entries say of one view. */
    public record Overrides(
            @Nullable Instant since,
            @Nullable Double tolerance,
            @Nullable Boolean trustSource,
            Set<FindingCode> ignored,
            Map<String, String> labels,
            List<Acceptance> accepted) {
        private static final Overrides NONE = new Overrides(null, null, null, Set.of(), Map.of(), List.of());

        private Overrides then(Overrides later) {
            Set<FindingCode> allIgnored = new HashSet<>(ignored);
            allIgnored.addAll(later.ignored);
            Map<String, String> allLabels = new TreeMap<>(labels);
            allLabels.putAll(later.labels);
            return new Overrides(
                    later.since != null ? later.since : since,
                    later.tolerance != null ? later.tolerance : tolerance,
                    later.trustSource != null ? later.trustSource : trustSource,
                    allIgnored,
                    allLabels,
                    Stream.concat(accepted.stream(), later.accepted.stream()).toList());
        }
    }

    private record Entry(ViewPatterns patterns, @Nullable String server, Overrides overrides) {}

    private final boolean includesAll;
    private final ViewPatterns include;
    private final ViewPatterns exclude;
    private final List<Entry> entries;

    ViewRules(Value root, List<String> servers) {
        List<String> included = root.get("include").texts();
        includesAll = included.isEmpty() || included.equals(List.of("*"));
        include = new ViewPatterns(includesAll ? List.of() : included);
        exclude = new ViewPatterns(root.get("exclude").texts());
        entries = root.get("views").items().stream()
                .map(entry -> entry(entry, servers))
                .toList();
    }

    public boolean wants(String qualifiedName) {
        return (includesAll || include.matches(qualifiedName)) && !exclude.matches(qualifiedName);
    }

    public Overrides of(String server, String qualifiedName) {
        return entries.stream()
                .filter(entry -> (entry.server() == null || entry.server().equals(server))
                        && entry.patterns().matches(qualifiedName))
                .map(Entry::overrides)
                .reduce(Overrides.NONE, Overrides::then);
    }

    public Set<String> labelNames() {
        return entries.stream()
                .flatMap(entry -> entry.overrides().labels().keySet().stream())
                .collect(toSet());
    }

    /** A sentence for each pattern that matches no view of the given servers. */
    public List<String> unmatched(Map<String, List<String>> viewsByServer) {
        List<String> all = viewsByServer.values().stream().flatMap(List::stream).toList();
        Stream<String> ofEntries = entries.stream()
                .filter(entry -> entry.server() == null || viewsByServer.containsKey(entry.server()))
                .flatMap(entry -> entry.patterns()
                        .unmatched(
                                "views.match",
                                entry.server() == null ? all : viewsByServer.getOrDefault(entry.server(), List.of())));
        return Stream.of(include.unmatched("include", all), exclude.unmatched("exclude", all), ofEntries)
                .flatMap(warnings -> warnings)
                .distinct()
                .toList();
    }

    /** Whether each of the labels is given to some pattern. */
    boolean canGive(Map<String, String> labels) {
        return labels.entrySet().stream()
                .allMatch(label -> entries.stream()
                        .anyMatch(entry -> entry.overrides().labels().entrySet().contains(label)));
    }

    static Map<String, String> labels(Value labels) {
        Map<String, String> read = new TreeMap<>();
        labels.entries().forEach((name, value) -> {
            if (!name.matches("[a-zA-Z]\\w*")) {
                throw value.wrong("is not a label name: use letters, digits and underscores");
            }
            if (Metrics.RESERVED_LABELS.contains(name)) {
                throw value.wrong("is a label that the metrics already have: choose another name");
            }
            read.put(name, value.text());
        });
        return read;
    }

    private static Entry entry(Value entry, List<String> servers) {
        entry.allowing("match", "server", "since", "tolerance", "trust-source", "ignore", "accept", "labels");
        if (entry.get("match").items().isEmpty()) {
            throw entry.get("match").wrong("is required");
        }
        return new Entry(
                new ViewPatterns(entry.get("match").texts()),
                entry.get("server").optional(server -> server.oneOf(servers)),
                new Overrides(
                        entry.get("since").optional(since -> since.parsed(Times::parse)),
                        entry.get("tolerance").optional(Value::share),
                        entry.get("trust-source").optional(Value::flag),
                        entry.get("ignore").items().stream()
                                .map(code -> code.choice(FindingCode.class))
                                .collect(toSet()),
                        labels(entry.get("labels")),
                        entry.get("accept").items().stream()
                                .map(AcceptSection::read)
                                .toList()));
    }
}
