package io.mvwatch.agent.service;

import io.mvwatch.agent.config.KnownViews;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Observation;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.script.RepairAdvisor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rounds of one server: the cheap checks every interval, then the data audits, whose verdicts show as they arrive. */
final class ServerLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerLoop.class);
    private static final Duration LEAST_PUBLISHING_DELAY = Duration.ofMillis(200);
    /** Publishing a thousand verdicts one by one would take all the time there is; it may take one part in this many. */
    private static final int PUBLISHING_SHARE = 10;

    private record Remembered(Map<String, SystemCheckState> byNode) {}

    private static final String ALL_NODES = "nodes";

    private final String name;
    private final Auditor auditor;
    private final Watch watch;
    private final Clock clock;
    private final DataAudits data;
    private final Memories<Remembered> memories;
    private final Map<String, SystemCheckState> systemChecks;
    private final ScheduledExecutorService timer = Threads.pool("round", 2);
    private final AtomicBoolean publishingDue = new AtomicBoolean();
    private final Object reading = new Object();
    private volatile Duration publishingDelay = LEAST_PUBLISHING_DELAY;
    private volatile @Nullable Round seen;
    private volatile boolean blind;
    private boolean closed;

    ServerLoop(ServerEntry server, AuditOptions options, Store store, Watch watch, Clock clock) {
        this.name = server.name();
        this.auditor = Auditor.open(server.nodes(), server.cluster(), options);
        this.watch = watch;
        this.clock = clock;
        this.memories = new Memories<>(store, name, "signs", Remembered.class);
        this.systemChecks =
                new HashMap<>(memories.get(ALL_NODES).map(Remembered::byNode).orElse(Map.of()));
        if (options.hideRowValues()) {
            new Memories<>(store, name, "verdict", TargetVerdict.class).keepOnly(Set.of());
        }
        String kind = options.hideRowValues() ? "verdict without values" : "verdict";
        RepairAdvisor repairs = new RepairAdvisor();
        this.data = new DataAudits(
                (snapshot, target, previous, forced, progress) ->
                        repairs.advise(snapshot, auditor.check(snapshot, target, previous, forced, progress)),
                new Memories<>(store, name, kind, TargetVerdict.class),
                this::publishSoon);
    }

    void start(Duration interval) {
        Threads.repeat(
                timer,
                interval,
                "A round on " + name,
                () -> snapshot().filter(round -> !round.busy()).ifPresent(round -> data.sweep()));
    }

    /** The qualified names of all its views; nothing until the server has been read in full. */
    Optional<List<String>> viewNames() {
        return Optional.ofNullable(seen)
                .map(Round::snapshot)
                .filter(snapshot -> snapshot.deadNodes().isEmpty())
                .map(KnownViews::namesIn);
    }

    long rowsRead() {
        return auditor.rowsRead();
    }

    /** Whether all that can be known for now is known. */
    boolean isUpToDate() {
        Round last = seen;
        return blind || (last != null && (last.busy() || data.allChecked()) && !publishingDue.get());
    }

    /** Reads the definitions afresh and compares the view's target, even on a busy server. Returns false if it cannot be read. */
    boolean auditNow(ViewId view, TimeRange range, DoubleConsumer progress) {
        Optional<Round> round = snapshot();
        List<Target> targets = round.map(
                        found -> found.snapshot().targetsOf(new TableName(view.database(), view.name())))
                .orElse(List.of());
        for (int done = 0; done < targets.size(); done++) {
            int before = done;
            data.check(targets.get(done), range, share -> progress.accept((before + share) / targets.size()));
        }
        publish();
        return round.isPresent() && !timer.isShutdown();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        timer.shutdownNow();
        data.close();
        auditor.close();
    }

    private Optional<Round> snapshot() {
        synchronized (reading) {
            Instant started = clock.instant();
            Round round;
            try {
                ClusterSnapshot snapshot = auditor.snapshot(Map.copyOf(systemChecks));
                round = Round.of(snapshot, auditor.isBusy(snapshot));
                record(round, started);
            } catch (RuntimeException | Error e) {
                goBlind(e, started);
                return Optional.empty();
            }
            if (blind) {
                LOG.info("{} can be read again", name);
            }
            blind = false;
            remember(round.snapshot());
            return Optional.of(round);
        }
    }

    private synchronized void record(Round round, Instant started) {
        if (!closed) {
            data.follow(round);
            seen = round;
            watch.round(name, observe(round), started);
        }
    }

    private synchronized void goBlind(Throwable cause, Instant started) {
        if (closed) {
            return;
        }
        String reason =
                cause instanceof QueryFailure failure ? failure.getMessage() : "mvwatch itself failed; see its log";
        if (!blind) {
            LOG.warn("Cannot read {}: {}", name, reason, cause instanceof QueryFailure ? null : cause);
        }
        blind = true;
        watch.blind(name, reason, started);
    }

    private void remember(ClusterSnapshot snapshot) {
        Map<String, SystemCheckState> before = Map.copyOf(systemChecks);
        systemChecks.keySet().retainAll(snapshot.deadNodes());
        systemChecks.putAll(snapshot.memory());
        if (!systemChecks.equals(before)) {
            DataAudits.remember(() -> memories.put(ALL_NODES, new Remembered(systemChecks)));
        }
    }

    private void publishSoon() {
        if (publishingDue.compareAndSet(false, true)) {
            Threads.later(timer, publishingDelay, "Publishing the verdicts of " + name, this::publish);
        }
    }

    private synchronized void publish() {
        publishingDue.set(false);
        Round last = seen;
        if (last != null && !closed) {
            long started = System.nanoTime();
            watch.update(name, observe(last));
            publishingDelay = LEAST_PUBLISHING_DELAY.plusNanos((System.nanoTime() - started) * PUBLISHING_SHARE);
        }
    }

    private Observation observe(Round round) {
        ClusterSnapshot snapshot = round.snapshot();
        return new Observation(data.report(round), snapshot.definitions(), snapshot.deadNodes(), round.busy());
    }
}
