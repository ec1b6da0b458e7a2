package io.mvwatch.alerting.report;

import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Verification;
import java.util.List;

/** Takes out of a view whatever can quote its data, for a report that leaves the machine. */
final class RowValues {
    private RowValues() {}

    static WatchedView removeFrom(WatchedView view) {
        Verification verification = view.report().verification();
        // A reason may repeat an exception, which may quote a row.
        Verification safe = verification.assurance() instanceof Assurance.Inconclusive doubt
                ? verification.withReason(doubt.code(), doubt.code().label() + " (the dashboard has the details)")
                : verification;
        return WatchedView.of(
                view.id(),
                view.report().withVerification(safe),
                view.findings().stream().map(RowValues::removeFrom).toList(),
                view.labels());
    }

    /** Queries and repairs may name the keys that differ. */
    private static OpenFinding removeFrom(OpenFinding open) {
        Finding finding = open.finding();
        Evidence evidence = finding.evidence().withoutRowValues();
        Finding safe = finding.withEvidence(
                        new Evidence(evidence.facts(), evidence.difference(), evidence.witness(), null))
                .withRepair(finding.advice(), List.of(), finding.repairCommand());
        TrackedFinding tracked = open.tracked();
        return new OpenFinding(
                new TrackedFinding(
                        tracked.id(),
                        tracked.view(),
                        safe,
                        tracked.alertCode(),
                        tracked.since(),
                        tracked.differing(),
                        tracked.notified(),
                        tracked.end()),
                open.held());
    }
}
