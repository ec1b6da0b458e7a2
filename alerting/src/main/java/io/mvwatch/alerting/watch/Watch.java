package io.mvwatch.alerting.watch;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Lines;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.SliceReport;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's memory of all its servers. Reading the snapshot never waits for a writer. */
public final class Watch {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    private final Store store;
    private final Outbox outbox;
    private final Clock clock;
    private final Policies policies;
    private final AtomicInteger lastFindingId;
    private final Map<String, ServerWatch> servers = new LinkedHashMap<>();
    private List<String> warnings = List.of();
    private @Nullable String storeProblem;
    private boolean storeFailedThisRound;
    private volatile Snapshot snapshot = new Snapshot(List.of(), List.of(), List.of(), List.of(), List.of(), null);

    public Watch(Store store, Outbox outbox, WatchSettings settings, Clock clock) {
        this.store = store;
        this.outbox = outbox;
        this.clock = clock;
        this.policies = new Policies(store, settings);
        this.lastFindingId = new AtomicInteger(store.lastFindingId());
        follow(settings);
    }

    public Snapshot snapshot() {
        return snapshot.asOf(now());
    }

    /** Takes up a configuration. The findings of servers that it no longer names end. */
    public synchronized void follow(WatchSettings settings) {
        policies.follow(settings);
        Map<String, ServerWatch> before = new HashMap<>(servers);
        servers.clear();
        before.values().forEach(ServerWatch::assemble);
        for (String name : settings.servers()) {
            servers.put(name, requireNonNullElseGet(before.remove(name), () -> watchOf(name)));
        }
        new FindingHistory(store)
                .serversWithUnfinished().stream()
                        .filter(name -> !servers.containsKey(name))
                        .forEach(name -> before.computeIfAbsent(name, this::watchOf));
        before.values().forEach(gone -> tolerateStore(() -> gone.retire(now())));
        assemble();
    }

    /** Records a round that read the server. */
    public void round(String server, Observation observation, Instant started) {
        endRound(server, watch -> watch.round(observation, started, now()));
    }

    /** Records data audits that ended between two rounds. */
    public void update(String server, Observation observation) {
        change(server, watch -> watch.update(observation, now()));
    }

    /** Records a round that could not read the server. Nothing resolves until one can. */
    public void blind(String server, String reason, Instant started) {
        endRound(server, watch -> watch.blind(reason, started, now()));
    }

    /** Records that the server is outside its hours. Repeating it lets messages go out that have become due. */
    public void pause(String server, Instant until) {
        change(server, watch -> watch.pause(until, now()));
    }

    /** Records that the server's hours have begun, perhaps earlier than was said. */
    public void resume(String server) {
        change(server, watch -> watch.resume(now()));
    }

    /** Replaces the warnings that every page shows, and logs the new ones. */
    public synchronized void warn(List<String> current) {
        current.stream()
                .filter(warning -> !warnings.contains(warning))
                .forEach(warning -> LOG.warn("{}", Lines.single(warning)));
        if (!current.equals(warnings)) {
            warnings = current;
            assemble();
        }
    }

    public synchronized Silence silence(ViewId view, @Nullable FindingCode code, Duration duration, String reason) {
        Instant now = now();
        Silence silence = policies.silences().add(view, code, reason, now, now.plus(duration));
        assemble();
        return silence;
    }

    /** Returns whether such a silence was in force. */
    public synchronized boolean endSilence(int id) {
        boolean ended = policies.silences().expire(id, now());
        assemble();
        return ended;
    }

    /** Accepts a difference as the caller saw it. Gives nothing if the finding has changed or ended since. */
    public synchronized Optional<Acceptances.Entry> accept(TrackedFinding seen, String reason) {
        return snapshot.view(seen.view())
                .filter(view ->
                        view.findings().stream().anyMatch(open -> open.tracked().equals(seen)))
                .map(view -> {
                    List<SliceReport> slices = view.report().verification().slices();
                    Acceptances.Entry entry = policies.accept(
                            seen, Acceptance.of(seen.finding(), seen.differing(), slices, reason), now());
                    change(seen.view().server(), watch -> watch.close(seen, Resolution.ACCEPTED, now()));
                    return entry;
                });
    }

    /** Opens the difference again. Returns whether there was such an acceptance. */
    public synchronized boolean endAcceptance(int id) {
        Optional<Acceptances.Entry> found =
                policies.accepted().stream().filter(entry -> entry.id() == id).findFirst();
        found.ifPresent(entry -> {
            policies.remove(entry);
            Optional<TrackedFinding> ended = new FindingHistory(store).get(entry.finding());
            change(entry.view().server(), watch -> ended.ifPresent(tracked -> watch.reopen(tracked, now())));
        });
        return found.isPresent();
    }

    /** Only a whole round without a failed write shows that the store works: most updates have nothing to write. */
    private synchronized void endRound(String server, Consumer<ServerWatch> round) {
        change(server, round);
        if (storeProblem != null && !storeFailedThisRound) {
            LOG.info("History can be saved again");
            storeProblem = null;
            assemble();
        }
        storeFailedThisRound = false;
    }

    /** A late audit may report on a server that has just left the configuration. */
    private synchronized void change(String server, Consumer<ServerWatch> change) {
        tolerateStore(() -> Optional.ofNullable(servers.get(server)).ifPresent(change));
        assemble();
    }

    private void tolerateStore(Runnable work) {
        String problem = store.takeFailure();
        try {
            work.run();
        } catch (StoreException e) {
            problem = requireNonNullElse(store.takeFailure(), e.getMessage());
        }
        if (problem != null) {
            if (storeProblem == null) {
                LOG.error(problem);
            }
            storeProblem = problem;
            storeFailedThisRound = true;
        }
    }

    private ServerWatch watchOf(String name) {
        return new ServerWatch(name, store, outbox, policies, lastFindingId::incrementAndGet);
    }

    private void assemble() {
        snapshot = new Snapshot(
                servers.values().stream().map(ServerWatch::state).toList(),
                servers.values().stream()
                        .flatMap(server -> server.views().stream())
                        .toList(),
                policies.silences().active(now()),
                policies.accepted(),
                warnings,
                storeProblem);
    }

    /** As precise as the store, so that a time reads the same before and after a restart. */
    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
