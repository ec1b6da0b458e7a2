package io.mvwatch.alerting.watch;

import static java.util.Objects.requireNonNull;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.Silences;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.finding.FindingCode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's memory of all its servers. Reading the snapshot never waits for a writer. */
public final class Watch {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    private final Clock clock;
    private final Silences silences;
    private final Map<String, ServerWatch> servers = new LinkedHashMap<>();
    private volatile Snapshot snapshot;

    public Watch(Store store, Outbox outbox, WatchSettings settings, Clock clock) {
        this.clock = clock;
        this.silences = new Silences(store);
        new FindingHistory(store).resolveOtherServers(Set.copyOf(settings.servers()), now());
        settings.servers().forEach(name -> servers.put(name, new ServerWatch(name, store, outbox, settings)));
        this.snapshot = assemble(null);
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** Records a round that read the server. */
    public void round(String server, Observation observation, Instant started) {
        change(server, watch -> watch.round(observation, started, now()));
    }

    /** Records data audits that ended between two rounds. */
    public void update(String server, Observation observation) {
        change(server, watch -> watch.update(observation, now()));
    }

    /** Records a round that could not read the server. Nothing resolves until one can. */
    public void blind(String server, String reason, Instant started) {
        change(server, watch -> watch.blind(reason, started, now()));
    }

    public synchronized Silence silence(ViewId view, @Nullable FindingCode code, Duration duration, String reason) {
        Instant now = now();
        Silence silence = silences.add(view, code, reason, now, now.plus(duration));
        snapshot = assemble(null);
        return silence;
    }

    /** Returns whether such a silence was in force. */
    public synchronized boolean endSilence(int id) {
        boolean ended = silences.expire(id, now());
        snapshot = assemble(snapshot.storeProblem());
        return ended;
    }

    private synchronized void change(String server, Consumer<ServerWatch> change) {
        String problem = null;
        try {
            change.accept(requireNonNull(servers.get(server)));
        } catch (StoreException e) {
            problem = e.getMessage();
            if (snapshot.storeProblem() == null) {
                LOG.error(problem);
            }
        }
        snapshot = assemble(problem);
    }

    private Snapshot assemble(@Nullable String storeProblem) {
        return new Snapshot(
                servers.values().stream().map(ServerWatch::state).toList(),
                servers.values().stream()
                        .flatMap(server -> server.views().stream())
                        .toList(),
                silences.active(now()),
                storeProblem);
    }

    /** As precise as the store, so that a time reads the same before and after a restart. */
    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
