package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.ViewOptions;
import io.mvwatch.checks.clickhouse.QueryLimits;
import io.mvwatch.checks.compare.run.MethodChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of the configuration that {@code audit} and {@code agent} share: which servers and views, and how deeply. */
public record AuditConfiguration(List<ServerEntry> servers, ViewRules views, AuditOptions options) {
    public static AuditConfiguration read(ConfigurationFile file, ServerEntry.Overrides overrides) {
        Value root = file.root();
        Value audit = root.get("audit")
                .allowing(
                        "budget",
                        "totals-time",
                        "daily-share",
                        "method",
                        "settle-time",
                        "query-time",
                        "query-memory",
                        "query-threads");
        QueryLimits limits = new QueryLimits(
                audit.get("query-time").or(QueryLimits.DEFAULT.time(), Value::positiveDuration),
                audit.get("query-memory").or(QueryLimits.DEFAULT.memoryBytes(), Value::bytes),
                audit.get("query-threads").or(QueryLimits.DEFAULT.threads(), value -> (int) value.number(1, 1024)));
        List<ServerEntry> servers = ServerEntry.readAll(file, overrides, limits);
        ViewRules views =
                new ViewRules(root, servers.stream().map(ServerEntry::name).toList());
        AuditOptions usual = AuditOptions.DEFAULT;
        AuditOptions options = usual.withWanted(view -> views.wants(view.toString()))
                .withDepth(
                        false,
                        audit.get("method").or(usual.method(), value -> value.choice(MethodChoice.class)),
                        audit.get("budget").or(usual.budget(), value -> value.number(1, 1_000_000_000_000_000L)))
                .withHistory(new AuditOptions.History(
                        audit.get("totals-time").or(usual.history().totalsTime(), Value::positiveDuration),
                        audit.get("daily-share").or(usual.history().dailyShare(), Value::share)))
                .withSettleTime(audit.get("settle-time").or(usual.settleTime(), Value::duration))
                .withViews(root.get("hide-row-values").or(false, Value::flag), usual.perView())
                .withSystemChecks(SystemCheckSections.read(root));
        return new AuditConfiguration(servers, views, options);
    }

    /** The options, with the overrides that hold on this server. */
    public AuditOptions optionsFor(ServerEntry server) {
        return options.withViews(options.hideRowValues(), view -> {
            ViewRules.Overrides overrides = views.of(server.name(), view.toString());
            return new ViewOptions(
                    overrides.since(),
                    requireNonNullElse(overrides.tolerance(), ViewOptions.DEFAULT_TOLERANCE),
                    overrides.ignored(),
                    Boolean.TRUE.equals(overrides.trustSource()));
        });
    }

    /** The server of this name or, without one, the only server. */
    public ServerEntry server(@Nullable String name) {
        return servers.stream()
                .filter(server ->
                        name == null ? servers.size() == 1 : server.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("Choose a server with --server: "
                        + servers.stream().map(ServerEntry::name).collect(joining(", ")) + "."));
    }
}
