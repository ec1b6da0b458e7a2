package io.mvwatch.alerting.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.mvwatch.alerting.drift.DefinitionHistory;
import io.mvwatch.alerting.drift.Drift;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.LastViews;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.RoundLog;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The state and history of one server. Memory is updated before the store, so that a full disk hides no finding. */
final class ServerWatch {
    private static final String BLIND_ANNOUNCED = "blind-announced";
    private static final Duration SAVE_UNCHANGED_VIEWS_EVERY = Duration.ofMinutes(30);

    private final String name;
    private final Store store;
    private final Outbox outbox;
    private final WatchSettings settings;
    private final FindingHistory findings;
    private final DefinitionHistory definitions;
    private final LastViews lastViews;
    private final RoundLog rounds;
    private final Memories<Boolean> flags;
    private final Map<ViewId, ViewReport> saved = new HashMap<>();
    private Instant savedAllAt = Instant.EPOCH;
    private Set<Integer> missedLastRound = Set.of();
    private Set<Integer> missedThisRound = Set.of();
    private ServerState state;
    private List<WatchedView> views;

    ServerWatch(String name, Store store, Outbox outbox, WatchSettings settings) {
        this.name = name;
        this.store = store;
        this.outbox = outbox;
        this.settings = settings;
        this.findings = new FindingHistory(store);
        this.definitions = new DefinitionHistory(store, name);
        this.lastViews = new LastViews(store);
        this.rounds = new RoundLog(store);
        this.flags = new Memories<>(store, name, "flag", Boolean.class);
        this.state = ServerState.starting(
                name,
                settings.interval(),
                rounds.lastSuccessful(name).map(RoundLog.Round::startedAt).orElse(null));
        this.views = restore();
    }

    ServerState state() {
        return state;
    }

    List<WatchedView> views() {
        return views;
    }

    void round(Observation observation, Instant started, Instant now) {
        missedLastRound = missedThisRound;
        AuditReport report = observation.report();
        Duration duration = Duration.between(started, now);
        state = new ServerState(
                name,
                report.version(),
                settings.interval(),
                now,
                duration,
                null,
                observation.busy(),
                List.copyOf(observation.deadNodes()),
                report.leftOut());
        try {
            // With a node missing, the definitions may be another node's, and differ without having changed.
            if (observation.deadNodes().isEmpty()) {
                definitions.note(observation.definitions(), now);
            }
        } finally {
            update(observation, now);
        }
        store.write(sql -> {
            rounds.add(new RoundLog.Round(name, started, duration, counts(), null));
            RefreshLog refreshes = new RefreshLog(store);
            for (WatchedView view : views) {
                if (view.report().refresh() != null) {
                    refreshes.note(view.id(), view.report().refresh());
                }
            }
            if (flags.get(BLIND_ANNOUNCED).orElse(false)) {
                outbox.broadcast(new Notice.Recovered(name), now);
                flags.put(BLIND_ANNOUNCED, false);
            }
        });
    }

    void update(Observation observation, Instant now) {
        if (state.blind() != null) {
            return;
        }
        Drift drift = new Drift(definitions.after(now.minus(Drift.REPORTED_FOR)));
        Reconciliation reconciliation = new Reconciliation(
                name, observation, drift, findings.open(name), missedLastRound, settings.policies(), now);
        missedThisRound = reconciliation.missed();
        views = reconciliation.views();
        boolean saveAll = now.isAfter(savedAllAt.plus(SAVE_UNCHANGED_VIEWS_EVERY));
        List<WatchedView> unsaved =
                views.stream().filter(view -> saveAll || differsFromSaved(view)).toList();
        Set<ViewId> gone = new HashSet<>(saved.keySet());
        views.forEach(view -> gone.remove(view.id()));
        store.write(sql -> {
            reconciliation.saveTo(findings);
            new Announcer(store, outbox, settings.policies()).announce(name, reconciliation.resolved(), now);
            unsaved.forEach(view -> lastViews.put(name, view.report().withFindings(List.of())));
            gone.forEach(lastViews::remove);
        });
        unsaved.forEach(view -> saved.put(view.id(), view.report()));
        saved.keySet().removeAll(gone);
        savedAllAt = saveAll ? now : savedAllAt;
    }

    void blind(String reason, Instant started, Instant now) {
        state = state.blinded(reason, started);
        views = views.stream()
                .map(view -> view.unseen("The agent cannot read " + name + "."))
                .toList();
        Instant since = requireNonNull(state.blind()).since();
        store.write(sql -> {
            rounds.add(new RoundLog.Round(name, started, Duration.between(started, now), counts(), reason));
            if (!now.isBefore(since.plus(settings.blindAfter()))
                    && !flags.get(BLIND_ANNOUNCED).orElse(false)) {
                outbox.broadcast(new Notice.Blind(name, since, reason), now);
                flags.put(BLIND_ANNOUNCED, true);
            }
        });
    }

    private boolean differsFromSaved(WatchedView view) {
        ViewReport last = saved.get(view.id());
        return last == null
                || last.status() != view.status()
                || !last.pipeline().equals(view.report().pipeline());
    }

    private StatusCounts counts() {
        return StatusCounts.of(views.stream().map(WatchedView::status));
    }

    private List<WatchedView> restore() {
        Map<ViewId, List<OpenFinding>> open = findings.open(name).stream()
                .collect(groupingBy(
                        TrackedFinding::view,
                        mapping(tracked -> new OpenFinding(tracked.finding(), tracked.since(), true), toList())));
        List<WatchedView> restored = new ArrayList<>();
        for (ViewReport view : lastViews.all(name)) {
            ViewId id = ViewId.of(name, view);
            saved.put(id, view);
            restored.add(WatchedView.of(
                            id,
                            view,
                            open.getOrDefault(id, List.of()),
                            settings.policies().apply(id).labels())
                    .unseen("Not checked since the agent started."));
        }
        return restored;
    }
}
