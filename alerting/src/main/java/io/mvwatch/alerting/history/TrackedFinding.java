package io.mvwatch.alerting.history;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One fault from the round that first saw it to the round that saw it gone, whatever its code and range became.
 *
 * @param finding as it was last seen
 * @param alertCode the code for alerts: that of the finding, or for a difference in the data the one that it first had
 */
public record TrackedFinding(
        int id,
        ViewId view,
        Finding finding,
        FindingCode alertCode,
        Instant since,
        DifferingRanges differing,
        @Nullable Notified notified,
        @Nullable End end) {
    private static final String EXPIRED_ADVICE =
            "Accept the difference, or load the source's rows again from a backup and repair the target.";

    /**
     * What receivers were told.
     *
     * @param severity the worst so far
     * @param labels those that chose the receivers; absent if they were not recorded
     */
    public record Notified(Severity severity, @Nullable Map<String, String> labels) {}

    /**
     * How it ended.
     *
     * @param resolution absent if it was not recorded
     * @param mayReopen whether it would go on if it came back now; receivers hear of its end only after that
     */
    public record End(Instant at, @Nullable Resolution resolution, boolean mayReopen) {}

    public static TrackedFinding opened(int id, ViewId view, Finding finding, DifferingRanges differing, Instant now) {
        return new TrackedFinding(id, view, finding, finding.code(), now, differing, null, null);
    }

    public boolean isOpen() {
        return end == null;
    }

    public @Nullable Instant resolvedAt() {
        return end == null ? null : end.at();
    }

    public @Nullable Resolution resolution() {
        return end == null ? null : end.resolution();
    }

    /** Seen again, which reopens it if it had ended. */
    public TrackedFinding seenAs(Finding current, DifferingRanges ranges) {
        FindingCode code =
                alertCode.isDataDifference() && current.code().isDataDifference() ? alertCode : current.code();
        return new TrackedFinding(id, view, current, code, since, ranges, notified, null);
    }

    /** Without the ranges that now agree. A repair that was planned while the source held the rest could remove its only copy. */
    public TrackedFinding rechecked(ViewReport report) {
        // A surplus is the easiest to disprove, and a fault that has had two codes may be more than one.
        DifferingRanges ranges =
                differing.recheck(alertCode == finding.code() ? alertCode : FindingCode.VALUE_MISMATCH, report);
        Finding current = ranges.expired() ? finding.withRepair(EXPIRED_ADVICE, List.of(), null) : finding;
        return new TrackedFinding(id, view, current, alertCode, since, ranges, notified, end);
    }

    public TrackedFinding with(Notified told) {
        return new TrackedFinding(id, view, finding, alertCode, since, differing, told, end);
    }

    public TrackedFinding with(End ending) {
        return new TrackedFinding(id, view, finding, alertCode, since, differing, notified, ending);
    }
}
