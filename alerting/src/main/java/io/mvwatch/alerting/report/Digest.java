package io.mvwatch.alerting.report;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.ViewJson;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of one report.
 *
 * @param changes absent for a single audit, which has no history
 */
public record Digest(
        String title,
        Instant createdAt,
        Snapshot snapshot,
        @Nullable Changes changes) {
    /** Critical findings and warnings, against the report made at {@code since}, if there was one. */
    public record Changes(@Nullable Instant since, List<Entry> opened, List<Entry> resolved, List<Entry> stillOpen) {}

    public record Entry(
            ViewId view,
            FindingCode code,
            Severity severity,
            String summary,
            Instant since,
            @Nullable Instant resolvedAt) {
        static Entry of(ViewId view, Finding finding, Instant since, @Nullable Instant resolvedAt) {
            return new Entry(view, finding.code(), finding.severity(), finding.summary(), since, resolvedAt);
        }
    }

    public record Unverified(ViewId view, String reason) {}

    private record Document(
            String title,
            Instant createdAt,
            StatusCounts counts,
            List<ServerState> servers,
            @Nullable Changes changes,
            List<Unverified> unverified,
            List<ViewJson> views) {}

    public static Digest of(AuditReport report) {
        return new Digest("Audit of " + report.server(), report.startedAt(), Snapshot.of(report), null);
    }

    static Digest compare(
            String title, Snapshot snapshot, FindingHistory history, @Nullable Instant previous, Instant now) {
        List<Entry> opened = new ArrayList<>();
        List<Entry> stillOpen = new ArrayList<>();
        for (WatchedView view : snapshot.views()) {
            for (OpenFinding open : view.findings()) {
                if (open.finding().severity() != Severity.INFO) {
                    boolean isNew = previous == null || open.since().isAfter(previous);
                    (isNew ? opened : stillOpen).add(Entry.of(view.id(), open.finding(), open.since(), null));
                }
            }
        }
        List<Entry> resolved = history.resolvedAfter(requireNonNullElse(previous, now)).stream()
                .filter(tracked -> tracked.finding().severity() != Severity.INFO)
                .map(tracked -> Entry.of(tracked.view(), tracked.finding(), tracked.since(), tracked.resolvedAt()))
                .toList();
        return new Digest(title, now, snapshot, new Changes(previous, opened, resolved, stillOpen));
    }

    /** The views whose data was not compared, whatever their status. */
    public List<Unverified> unverified() {
        List<Unverified> unverified = new ArrayList<>();
        for (WatchedView view : snapshot.views()) {
            String reason = view.report().verification().reason();
            if (reason != null) {
                unverified.add(new Unverified(view.id(), reason));
            }
        }
        return unverified;
    }

    String json() {
        List<ViewJson> views = snapshot.views().stream()
                .map(view -> ViewJson.of(view, snapshot, createdAt))
                .toList();
        return Json.write(
                new Document(title, createdAt, snapshot.counts(), snapshot.servers(), changes, unverified(), views));
    }
}
