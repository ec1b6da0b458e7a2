package io.mvwatch.alerting.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.difference.AcceptedDifferences;
import io.mvwatch.alerting.drift.DefinitionHistory;
import io.mvwatch.alerting.drift.Drift;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.Resolution;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The state and history of one server. Memory is updated before the store, so that a full disk hides no finding. */
final class ServerWatch {
    private static final String BLIND_ANNOUNCED = "blind-announced";

    private final String name;
    private final Store store;
    private final Outbox outbox;
    private final Policies policies;
    private final Incidents incidents;
    private final Announcer announcer;
    private final DefinitionHistory definitions;
    private final SavedViews savedViews;
    private final RoundLog rounds;
    private final Memories<Boolean> flags;
    private Set<Integer> missedLastRound = Set.of();
    private Set<Integer> missedThisRound = Set.of();
    private Set<Integer> confirmed = Set.of();
    private ServerState state;
    private List<ViewReport> reports;
    /** Present while nothing current is known of the views. */
    private @Nullable String unseenReason = "it has not been checked since the agent started";

    private List<WatchedView> views = List.of();

    ServerWatch(String name, Store store, Outbox outbox, Policies policies, IntSupplier findingIds) {
        this.name = name;
        this.store = store;
        this.outbox = outbox;
        this.policies = policies;
        this.incidents = new Incidents(name, new FindingHistory(store), findingIds);
        this.announcer = new Announcer(incidents, outbox);
        this.definitions = new DefinitionHistory(store, name);
        this.savedViews = new SavedViews(name, store);
        this.rounds = new RoundLog(store);
        this.flags = new Memories<>(store, name, "flag", Boolean.class);
        this.state = ServerState.starting(
                name,
                policies.settings().interval(),
                rounds.lastSuccessful(name).map(RoundLog.Round::startedAt).orElse(null));
        this.reports = savedViews.restore();
        assemble();
    }

    ServerState state() {
        return state.withInterval(policies.settings().interval());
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
                policies.settings().interval(),
                now,
                duration,
                null,
                null,
                observation.busy(),
                List.copyOf(observation.deadNodes()),
                report.leftOut());
        unseenReason = null;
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
        if (unseenReason != null) {
            return;
        }
        Drift drift = new Drift(definitions.after(now.minus(Drift.REPORTED_FOR)));
        reports = observation.report().views().stream().map(drift::applyTo).toList();
        Reconciliation reconciliation = new Reconciliation(incidents, observation, missedLastRound, now);
        Map<ViewId, List<TrackedFinding>> known = incidents.byView();
        for (ViewReport view : reports) {
            ViewId id = ViewId.of(name, view);
            reconciliation.view(id, view, requireNonNullElse(known.remove(id), List.of()), policies.of(id));
        }
        known.values().forEach(reconciliation::viewGone);
        missedThisRound = reconciliation.missed();
        confirmed = reconciliation.confirmed();
        try {
            policies.removeRepaired(name, reports);
        } finally {
            publish(now);
        }
    }

    void blind(String reason, Instant started, Instant now) {
        state = state.blinded(reason, started);
        unseenReason = "the agent cannot read " + name;
        publish(now);
        Instant since = requireNonNull(state.blind()).since();
        store.write(sql -> {
            rounds.add(new RoundLog.Round(name, started, Duration.between(started, now), counts(), reason));
            if (!now.isBefore(since.plus(policies.settings().blindAfter()))
                    && !flags.get(BLIND_ANNOUNCED).orElse(false)) {
                outbox.broadcast(new Notice.Blind(name, since, reason), now);
                flags.put(BLIND_ANNOUNCED, true);
            }
        });
    }

    void pause(Instant until, Instant now) {
        state = state.pausedTill(until);
        publish(now);
    }

    void resume(Instant now) {
        if (state.paused(now)) {
            state = state.pausedTill(now);
        }
    }

    /** The server has left the configuration. */
    void retire(Instant now) {
        for (TrackedFinding tracked : incidents.all()) {
            incidents.put(tracked.with(
                    new TrackedFinding.End(requireNonNullElse(tracked.resolvedAt(), now), Resolution.UNWATCHED, true)));
        }
        publish(now);
    }

    void close(TrackedFinding tracked, Resolution resolution, Instant now) {
        incidents.close(tracked, resolution, now);
        publish(now);
    }

    /** Opens a finding that had ended as a new one, unless its ranges are being reported anyway. */
    void reopen(TrackedFinding ended, Instant now) {
        if (incidents.all().stream()
                .noneMatch(other ->
                        other.view().equals(ended.view()) && ended.differing().isWithin(other.differing()))) {
            incidents.open(ended.view(), ended.finding(), ended.differing(), now);
        }
        publish(now);
    }

    /** Shows, announces and saves what has changed. */
    private void publish(Instant now) {
        announcer.announce(policies.settings(), policies.silences().active(now), now);
        assemble();
        store.write(sql -> {
            incidents.save();
            announcer.save();
            savedViews.save(reports, now);
        });
        incidents.markSaved();
        announcer.markSaved();
        savedViews.markSaved(reports, now);
    }

    /** Shows the last reports under the current policies. */
    void assemble() {
        Map<ViewId, List<TrackedFinding>> known = incidents.byView();
        List<WatchedView> assembled = new ArrayList<>();
        for (ViewReport report : reports) {
            ViewId id = ViewId.of(name, report);
            ViewPolicy policy = policies.of(id);
            WatchedView view = WatchedView.of(
                    id,
                    new AcceptedDifferences(policy.accepted()).applyTo(report),
                    known.getOrDefault(id, List.of()).stream()
                            .filter(TrackedFinding::isOpen)
                            .map(tracked -> new OpenFinding(tracked, !confirmed.contains(tracked.id())))
                            .toList(),
                    policy.labels());
            assembled.add(unseenReason == null ? view : view.unseen(unseenReason));
        }
        views = Downstream.mark(assembled);
    }

    private StatusCounts counts() {
        return StatusCounts.of(views.stream().map(WatchedView::status));
    }
}
