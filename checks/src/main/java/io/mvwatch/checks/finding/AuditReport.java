package io.mvwatch.checks.finding;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One audit of one server.
 *
 * @param server host and port, never credentials
 * @param views worst first
 * @param leftOut the checks that could not run on this server, each with what would fix that
 */
public record AuditReport(
        String server,
        String version,
        Instant startedAt,
        Duration duration,
        List<ViewReport> views,
        List<Omission> leftOut) {
    public AuditReport {
        views = views.stream().sorted(ViewReport.WORST_FIRST).toList();
    }
}
