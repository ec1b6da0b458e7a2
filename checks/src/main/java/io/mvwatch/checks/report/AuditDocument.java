package io.mvwatch.checks.report;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An audit as the JSON of the contract. Fields may be added, never removed or renamed. */
public record AuditDocument(
        String server, String version, Instant startedAt, double seconds, List<View> views, List<Omission> leftOut) {
    public record View(
            String database,
            String name,
            Status status,
            @Nullable String reason,
            @Nullable ReasonCode reasonCode,
            @Nullable String nextStep,
            Method method,
            double coverage,
            double totalled,
            long sourceRows,
            ViewKind kind,
            List<String> sources,
            @Nullable String target,
            List<Finding> findings,
            List<Omission> leftOut,
            List<String> failingUpstream,
            @Nullable ConsumerState consumer,
            @Nullable RefreshState refresh) {}

    public static AuditDocument of(AuditReport report) {
        return new AuditDocument(
                report.server(),
                report.version(),
                report.startedAt(),
                report.duration().toMillis() / 1000.0,
                report.views().stream().map(AuditDocument::view).toList(),
                report.leftOut());
    }

    private static View view(ViewReport view) {
        Verification verification = view.verification();
        return new View(
                view.database(),
                view.name(),
                view.status(),
                verification.reason(),
                verification.reasonCode(),
                verification.nextStep(),
                verification.method(),
                verification.coverage(),
                verification.totalled(),
                verification.sourceRows(),
                view.pipeline().kind(),
                view.pipeline().sources(),
                view.pipeline().target(),
                view.findings(),
                verification.leftOut(),
                view.failingUpstream(),
                view.consumer(),
                view.refresh());
    }
}
