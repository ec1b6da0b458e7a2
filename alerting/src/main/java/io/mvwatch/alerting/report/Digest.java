package io.mvwatch.alerting.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.ViewJson;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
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
            @Nullable Instant resolvedAt,
            @Nullable Resolution resolution,
            boolean expired) {
        static Entry of(TrackedFinding tracked) {
            Finding finding = tracked.finding();
            return new Entry(
                    tracked.view(),
                    finding.code(),
                    finding.severity(),
                    finding.summary(),
                    tracked.since(),
                    tracked.resolvedAt(),
                    tracked.resolution(),
                    tracked.differing().expired());
        }
    }

    public record Unverified(ViewId view, String reason, ReasonCode reasonCode, String nextStep) {}

    /** A difference that is accepted, or a code that is ignored or was not checked for. */
    public record Exemption(ViewId view, @JsonUnwrapped Omission omission) {}

    private record Document(
            String title,
            Instant createdAt,
            StatusCounts counts,
            List<ServerState> servers,
            @Nullable Changes changes,
            List<Unverified> unverified,
            List<Exemption> exemptions,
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
                    (isNew ? opened : stillOpen).add(Entry.of(open.tracked()));
                }
            }
        }
        List<Entry> resolved = history.resolvedAfter(requireNonNullElse(previous, now)).stream()
                .filter(tracked -> tracked.finding().severity() != Severity.INFO)
                .map(Entry::of)
                .toList();
        return new Digest(title, now, snapshot, new Changes(previous, opened, resolved, stillOpen));
    }

    /** The views whose data was not compared, whatever their status. */
    public List<Unverified> unverified() {
        List<Unverified> unverified = new ArrayList<>();
        for (WatchedView view : snapshot.views()) {
            if (view.report().verification().assurance() instanceof Assurance.Inconclusive doubt) {
                unverified.add(new Unverified(view.id(), doubt.why(), doubt.code(), doubt.nextStep()));
            }
        }
        return unverified;
    }

    public List<Exemption> exemptions() {
        return snapshot.views().stream()
                .flatMap(view -> view.report().verification().leftOut().stream()
                        .filter(omission ->
                                omission.kind() == Omission.Kind.ACCEPTED || omission.kind() == Omission.Kind.CHECK)
                        .map(omission -> new Exemption(view.id(), omission)))
                .toList();
    }

    Digest withoutRowValues() {
        return new Digest(title, createdAt, snapshot.withViews(RowValues::removeFrom), changes);
    }

    String json() {
        List<ViewJson> views = snapshot.views().stream()
                .map(view -> ViewJson.of(view, snapshot, createdAt))
                .toList();
        return Json.write(new Document(
                title, createdAt, snapshot.counts(), snapshot.servers(), changes, unverified(), exemptions(), views));
    }
}
