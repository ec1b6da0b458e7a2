package io.mvwatch.alerting.snapshot;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Status;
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
        Method method,
        double coverage,
        @Nullable Instant verifiedAt,
        ViewKind kind,
        List<String> sources,
        @Nullable String target,
        Map<String, String> labels,
        List<FindingJson> findings) {
    public record FindingJson(
            @JsonUnwrapped Finding finding,
            Instant since,
            boolean held,
            @Nullable Instant silencedUntil) {}

    public static ViewJson of(WatchedView view, Snapshot snapshot, Instant now) {
        ViewReport report = view.report();
        List<FindingJson> findings = new ArrayList<>();
        for (OpenFinding open : view.findings()) {
            Silence silence = snapshot.silenceOf(view.id(), open.finding().code(), now);
            findings.add(new FindingJson(
                    open.finding(), open.since(), open.held(), silence == null ? null : silence.expiresAt()));
        }
        return new ViewJson(
                view.id().server(),
                report.database(),
                report.name(),
                report.status(),
                report.verification().reason(),
                report.verification().method(),
                report.verification().coverage(),
                report.verification().verifiedAt(),
                report.pipeline().kind(),
                report.pipeline().sources(),
                report.pipeline().target(),
                view.labels(),
                findings);
    }
}
