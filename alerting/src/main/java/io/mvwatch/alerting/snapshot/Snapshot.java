package io.mvwatch.alerting.snapshot;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.AuditReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The state of all servers at one moment.
 *
 * @param views worst first
 * @param warnings what is amiss in the configuration or the data directory
 * @param storeProblem present while history cannot be saved
 */
public record Snapshot(
        List<ServerState> servers,
        List<WatchedView> views,
        List<Silence> silences,
        List<Acceptances.Entry> acceptances,
        List<String> warnings,
        @Nullable String storeProblem) {
    public Snapshot {
        views = views.stream().sorted(WatchedView.WORST_FIRST).toList();
    }

    /** The result of a single audit, which has no history. */
    public static Snapshot of(AuditReport report) {
        ServerState server = new ServerState(
                report.server(),
                report.version(),
                report.duration(),
                report.startedAt(),
                report.duration(),
                null,
                null,
                false,
                List.of(),
                report.leftOut());
        List<WatchedView> views = report.views().stream()
                .map(view -> WatchedView.of(
                        ViewId.of(report.server(), view),
                        view,
                        view.findings().stream()
                                .map(finding -> new OpenFinding(
                                        TrackedFinding.opened(
                                                0,
                                                ViewId.of(report.server(), view),
                                                finding,
                                                DifferingRanges.of(
                                                        finding,
                                                        view.verification().slices()),
                                                report.startedAt()),
                                        false))
                                .toList(),
                        Map.of()))
                .toList();
        return new Snapshot(List.of(server), views, List.of(), List.of(), List.of(), null);
    }

    /** Rounds that hang report nothing, so it takes the clock to tell that a server's views are no longer known. */
    public Snapshot asOf(Instant now) {
        Set<String> stale = servers.stream()
                .filter(server -> server.blind() == null && server.stale(now))
                .map(ServerState::name)
                .collect(toSet());
        return stale.isEmpty()
                ? this
                : withViews(view -> stale.contains(view.id().server())
                        ? view.unseen("no recent round has read " + view.id().server())
                        : view);
    }

    public Snapshot withViews(UnaryOperator<WatchedView> change) {
        return new Snapshot(
                servers, views.stream().map(change).toList(), silences, acceptances, warnings, storeProblem);
    }

    public Optional<WatchedView> view(ViewId id) {
        return views.stream().filter(view -> view.id().equals(id)).findFirst();
    }

    public List<WatchedView> viewsOf(String server) {
        return views.stream().filter(view -> view.id().server().equals(server)).toList();
    }

    public StatusCounts counts() {
        return StatusCounts.of(views.stream().map(WatchedView::status));
    }

    /** A silence for every code, which also mutes the alert on a view that stays unverified. */
    public @Nullable Silence silenceOfView(ViewId view, Instant now) {
        return silences.stream()
                .filter(silence -> silence.coversAllOf(view, now))
                .findFirst()
                .orElse(null);
    }

    public @Nullable Silence silenceOf(TrackedFinding tracked, Instant now) {
        return silences.stream()
                .filter(silence -> silence.covers(tracked, now))
                .findFirst()
                .orElse(null);
    }
}
