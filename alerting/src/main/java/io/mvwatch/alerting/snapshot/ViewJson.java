package io.mvwatch.alerting.snapshot;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view as the API and JSON reports show it. */
public record ViewJson(
        String server,
        String database,
        String name,
        Status status,
        @Nullable String reason,
        @Nullable ReasonCode reasonCode,
        @Nullable String nextStep,
        Method method,
        double coverage,
        double totalled,
        @Nullable Instant verifiedAt,
        ViewKind kind,
        List<String> sources,
        @Nullable String target,
        Map<String, String> labels,
        List<FindingJson> findings) {
    public record FindingJson(
            @JsonUnwrapped Finding finding,
            int id,
            Instant since,
            boolean held,
            boolean expired,
            List<TimeRange> differingRanges,
            @Nullable Instant silencedUntil) {}

    public static ViewJson of(WatchedView view, Snapshot snapshot, Instant now) {
        ViewReport report = view.report();
        List<FindingJson> findings = new ArrayList<>();
        for (OpenFinding open : view.findings()) {
            Silence silence = snapshot.silenceOf(open.tracked(), now);
            findings.add(new FindingJson(
                    open.finding(),
                    open.tracked().id(),
                    open.since(),
                    open.held(),
                    open.expired(),
                    Ranges.joined(open.tracked().differing().ranges()).stream()
                            .filter(range -> !range.equals(Ranges.ALL))
                            .toList(),
                    silence == null ? null : silence.expiresAt()));
        }
        return new ViewJson(
                view.id().server(),
                report.database(),
                report.name(),
                report.status(),
                report.verification().reason(),
                report.verification().reasonCode(),
                report.verification().nextStep(),
                report.verification().method(),
                report.verification().coverage(),
                report.verification().totalled(),
                report.verification().verifiedAt(),
                report.pipeline().kind(),
                report.pipeline().sources(),
                report.pipeline().target(),
                view.labels(),
                findings);
    }
}
