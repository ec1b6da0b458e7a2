package io.mvwatch.web.page;

import static java.util.Comparator.comparing;

import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.lineage.Lineage;
import io.mvwatch.web.request.ViewDetail;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One view's page. {@code below} are the views that its rows reach. */
public record ViewPage(
        ViewDetail detail,
        SliceChart slices,
        Page<TrackedFinding> past,
        List<String> below,
        List<Acceptances.Entry> acceptances) {
    /** With these flaws the target lacks what a right answer would need. */
    private static final Set<FindingCode> LOSE_INFORMATION =
            EnumSet.of(FindingCode.UNMERGEABLE_AGGREGATE, FindingCode.KEY_MISMATCH, FindingCode.BLOCK_DEPENDENT);

    private static final int PAST_FINDINGS = 10;

    static ViewPage of(WatchedView view, Snapshot snapshot, Store store) {
        return new ViewPage(
                ViewDetail.of(view, store),
                new SliceChart(view),
                new FindingHistory(store).page(FindingHistory.Filter.of(view.id(), false), 0, PAST_FINDINGS),
                new Lineage(snapshot.viewsOf(view.id().server()))
                        .viewsBelow(Lineage.name(view.id())).stream()
                                .map(Lineage.Node::name)
                                .toList(),
                snapshot.acceptances().stream()
                        .filter(entry -> entry.view().equals(view.id()))
                        .toList());
    }

    /** Oldest first, as a timeline reads. */
    public List<RefreshLog.Refresh> timeline() {
        return detail.refreshes().stream()
                .sorted(comparing(RefreshLog.Refresh::attemptedAt))
                .toList();
    }

    /** Why the query that reads the target may still give a wrong answer; absent if nothing speaks against it. */
    public @Nullable String readWarning() {
        ViewReport report = detail.view().report();
        if (report.findings().stream()
                .anyMatch(
                        finding -> finding.severity() != Severity.INFO && LOSE_INFORMATION.contains(finding.code()))) {
            return "No query on this target can be right until the view's definition is fixed and its rows are loaded again.";
        }
        if (report.status() == Status.FAILING || !report.failingUpstream().isEmpty()) {
            return "Expect a wrong answer while this view, or one that feeds it, is failing.";
        }
        if (!detail.view().accepted().isEmpty()) {
            return "The answer includes the differences that were accepted.";
        }
        return report.status() == Status.HEALTHY ? null : "The view is not healthy, so the answer may be wrong.";
    }
}
