package io.mvwatch.alerting.snapshot;

import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.FindingCode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of all servers at one moment.
 *
 * @param views worst first
 * @param storeProblem present while history cannot be saved
 */
public record Snapshot(
        List<ServerState> servers,
        List<WatchedView> views,
        List<Silence> silences,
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
                false,
                List.of(),
                report.leftOut());
        List<WatchedView> views = report.views().stream()
                .map(view -> WatchedView.of(
                        ViewId.of(report.server(), view),
                        view,
                        view.findings().stream()
                                .map(finding -> new OpenFinding(finding, report.startedAt(), false))
                                .toList(),
                        Map.of()))
                .toList();
        return new Snapshot(List.of(server), views, List.of(), null);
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

    public @Nullable Silence silenceOf(ViewId view, FindingCode code, Instant now) {
        return silences.stream()
                .filter(silence -> silence.covers(view, code, now))
                .findFirst()
                .orElse(null);
    }
}
