package io.mvwatch.alerting.watch;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ViewReport;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one round, and the data audits since, saw of a server.
 *
 * @param definitions the masked DDL of every source, view and target, by qualified name
 * @param deadNodes the nodes of a cluster that did not answer
 * @param busy whether data audits are paused because the server is under load
 */
public record Observation(AuditReport report, Map<String, String> definitions, Set<String> deadNodes, boolean busy) {
    boolean isOnDeadNode(Finding finding) {
        return deadNodes.stream().anyMatch(node -> finding.subject().endsWith("@" + node));
    }

    /** Whether the check that raises this code ran. */
    boolean lookedFor(FindingCode code, ViewReport view) {
        return Stream.concat(report.leftOut().stream(), view.verification().leftOut().stream())
                .noneMatch(omission -> omission.codes().contains(code));
    }
}
