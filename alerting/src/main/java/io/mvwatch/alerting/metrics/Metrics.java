package io.mvwatch.alerting.metrics;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Renders the last snapshot for Prometheus. Label values are names and enums, never data or messages. */
public final class Metrics {
    /** Names that a view's own labels may not take. */
    public static final Set<String> RESERVED_LABELS = Set.of(
            "server",
            "database",
            "view",
            "code",
            "severity",
            "silenced",
            "status",
            "job",
            "instance",
            "alertname",
            "reason_code");

    private static final Set<SliceReport.State> COMPARED =
            EnumSet.of(SliceReport.State.AGREES, SliceReport.State.TOTALS_AGREE, SliceReport.State.DIFFERS);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Gauges gauges = new Gauges(registry);
    private final Supplier<Snapshot> snapshots;
    private final Outbox outbox;
    private final Set<String> labelNames;
    private final Clock clock;
    private final Instant started;

    /** The label names are all those that the configuration gives to any view. */
    public Metrics(Supplier<Snapshot> snapshots, Outbox outbox, Set<String> labelNames, Clock clock) {
        this.snapshots = snapshots;
        this.outbox = outbox;
        this.labelNames = labelNames;
        this.clock = clock;
        this.started = clock.instant();
        Runtime runtime = Runtime.getRuntime();
        io.micrometer.core.instrument.Gauge.builder(
                        "mvwatch_heap_used_bytes", () -> runtime.totalMemory() - runtime.freeMemory())
                .description("Heap that the agent uses")
                .register(registry);
    }

    /** The counter must stay reachable for as long as it is to be exported. */
    public <T> void countRowsRead(String server, T counter, ToDoubleFunction<T> rows) {
        FunctionCounter.builder("mvwatch_rows_read", counter, rows)
                .description("Rows that the agent's queries made ClickHouse read")
                .tag("server", server)
                .register(registry);
    }

    public synchronized String scrape() {
        Snapshot snapshot = snapshots.get();
        Instant now = clock.instant();
        snapshot.servers().forEach(server -> addServer(server, now));
        snapshot.views().forEach(view -> addView(view, snapshot, now));
        gauges.add(Metric.WARNINGS, Tags.empty(), snapshot.warnings().size());
        gauges.add(Metric.STORE_WRITABLE, Tags.empty(), snapshot.storeProblem() == null);
        for (Receiver receiver : outbox.receivers()) {
            gauges.add(
                    Metric.NOTIFICATIONS_PENDING,
                    Tags.of("receiver", receiver.name()),
                    outbox.pending(receiver.name()));
        }
        gauges.sweep();
        return registry.scrape();
    }

    private void addServer(ServerState server, Instant now) {
        Tags tags = Tags.of("server", server.name());
        gauges.add(Metric.SERVER_PAUSED, tags, server.paused(now));
        if (!server.paused(now)) {
            gauges.add(Metric.SERVER_REACHABLE, tags, server.reachable());
        }
        gauges.add(Metric.SERVER_UNREACHABLE_NODES, tags, server.deadNodes().size());
        gauges.add(Metric.SERVER_BUSY, tags, server.busy());
        gauges.addAge(Metric.ROUND_AGE_SECONDS, tags, requireNonNullElse(server.lastRound(), started), now);
        gauges.add(Metric.ROUND_DURATION_SECONDS, tags, server.roundDuration().toMillis() / 1000.0);
        gauges.add(Metric.ROUND_INTERVAL_SECONDS, tags, server.interval().toMillis() / 1000.0);
    }

    private void addView(WatchedView view, Snapshot snapshot, Instant now) {
        ViewId id = view.id();
        Tags tags = Tags.of("server", id.server(), "database", id.database(), "view", id.name())
                .and(labelNames.stream()
                        .map(name -> Tag.of(name, view.labels().getOrDefault(name, "")))
                        .toList());
        for (Status status : Status.values()) {
            gauges.add(Metric.VIEW_STATUS, tags.and("status", status.label()), status == view.status());
        }
        for (OpenFinding open : view.findings()) {
            Tags findingTags = tags.and(
                    "code",
                    open.tracked().alertCode().label(),
                    "severity",
                    open.finding().severity().label(),
                    "silenced",
                    String.valueOf(snapshot.silenceOf(open.tracked(), now) != null));
            gauges.add(Metric.VIEW_FINDINGS, findingTags, 1);
        }
        if (view.report().verification().assurance() instanceof Assurance.Inconclusive doubt) {
            String silenced = String.valueOf(snapshot.silenceOfView(id, now) != null);
            gauges.add(
                    Metric.VIEW_UNVERIFIED, tags.and("reason_code", doubt.code().label(), "silenced", silenced), 1);
        }
        view.accepted().forEach(accepted -> gauges.add(Metric.VIEW_ACCEPTED_DIFFERENCES, tags, 1));
        addVerification(view.report().verification(), tags, now);
        ConsumerState consumer = view.report().consumer();
        if (consumer != null) {
            consumer.partitions().stream()
                    .map(ConsumerState.Partition::lag)
                    .filter(Objects::nonNull)
                    .forEach(lag -> gauges.add(Metric.KAFKA_LAG_MESSAGES, tags, lag.doubleValue()));
        }
        if (view.report().refresh() != null) {
            gauges.addAge(
                    Metric.REFRESH_AGE_SECONDS, tags, view.report().refresh().lastSuccess(), now);
        }
    }

    private void addVerification(Verification verification, Tags tags, Instant now) {
        gauges.add(Metric.VIEW_COVERAGE_RATIO, tags, verification.coverage());
        gauges.add(Metric.VIEW_TOTALLED_RATIO, tags, verification.totalled());

        gauges.addAge(Metric.VIEW_VERIFICATION_AGE_SECONDS, tags, verification.verifiedAt(), now);
        List<SliceReport> compared = verification.slices().stream()
                .filter(slice -> COMPARED.contains(slice.state()))
                .toList();
        if (!compared.isEmpty()) {
            gauges.add(
                    Metric.VIEW_EXPECTED_ROWS,
                    tags,
                    compared.stream().mapToDouble(SliceReport::expectedRows).sum());
            gauges.add(
                    Metric.VIEW_ACTUAL_ROWS,
                    tags,
                    compared.stream().mapToDouble(SliceReport::actualRows).sum());
        }
    }
}
