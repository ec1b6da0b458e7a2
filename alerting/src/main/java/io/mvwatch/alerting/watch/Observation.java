package io.mvwatch.alerting.watch;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one round, and the data audits since, saw of a server.
 *
 * @param definitions the masked DDL of every source, view and target, by qualified name
 * @param deadNodes the nodes of a cluster that did not answer
 * @param busy whether data audits are paused because the server is under load
 */
public record Observation(AuditReport report, Map<String, String> definitions, Set<String> deadNodes, boolean busy) {
    private static final Set<FindingCode> FROM_DATA = EnumSet.of(
            FindingCode.POPULATE_GAP, FindingCode.MISSING_ROWS, FindingCode.SURPLUS_ROWS, FindingCode.VALUE_MISMATCH);

    /** Whether the finding would have been seen if it were still true. Only then does its absence resolve it. */
    boolean lookedFor(Finding finding, ViewReport view) {
        if (deadNodes.stream().anyMatch(node -> finding.subject().endsWith("@" + node))) {
            return false;
        }
        Difference difference = finding.evidence().difference();
        if (difference == null && !FROM_DATA.contains(finding.code())) {
            return report.leftOut().stream()
                    .noneMatch(check -> check.what().contains(finding.code().label()));
        }
        TimeRange range = difference == null ? null : difference.range();
        return view.verification().reason() == null
                && view.verification().slices().stream().noneMatch(slice -> isPending(slice, range));
    }

    private static boolean isPending(SliceReport slice, @Nullable TimeRange range) {
        boolean pending =
                slice.state() == SliceReport.State.NOT_CHECKED || slice.state() == SliceReport.State.UNSETTLED;
        return pending
                && (range == null || slice.range() == null || slice.range().overlaps(range));
    }
}
