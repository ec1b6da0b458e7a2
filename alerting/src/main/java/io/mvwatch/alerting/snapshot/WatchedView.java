package io.mvwatch.alerting.snapshot;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A view with the start time of each of its findings, and the labels that the configuration gives it. */
public record WatchedView(ViewId id, ViewReport report, List<OpenFinding> findings, Map<String, String> labels) {
    public static final Comparator<WatchedView> WORST_FIRST = Comparator.comparing(
                    WatchedView::report, ViewReport.WORST_FIRST)
            .thenComparing(view -> view.id().server());

    public static WatchedView of(ViewId id, ViewReport report, List<OpenFinding> findings, Map<String, String> labels) {
        List<OpenFinding> sorted = findings.stream()
                .sorted(Comparator.comparing(open -> open.finding().severity()))
                .toList();
        return new WatchedView(
                id,
                report.withFindings(sorted.stream().map(OpenFinding::finding).toList()),
                sorted,
                labels);
    }

    public WatchedView with(ViewReport newReport) {
        return new WatchedView(id, newReport, findings, labels);
    }

    /** Its accepted differences, from the configuration and the store alike. */
    public List<Omission> accepted() {
        return report.verification().leftOut().stream()
                .filter(omission -> omission.kind() == Omission.Kind.ACCEPTED)
                .toList();
    }

    public Status status() {
        return report.status();
    }

    /** The view when nothing current is known of it: its findings stand, and it is no longer called healthy. */
    public WatchedView unseen(String reason) {
        return new WatchedView(
                id,
                report.withVerification(report.verification().withReason(ReasonCode.NOT_COMPARED_YET, reason)),
                findings.stream()
                        .map(open -> new OpenFinding(open.tracked(), true))
                        .toList(),
                labels);
    }
}
