package io.mvwatch.checks.finding;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an audit says of one view.
 *
 * @param findings worst first
 * @param failingUpstream the failing views whose rows flow into this one
 */
public record ViewReport(
        String database,
        String name,
        Pipeline pipeline,
        Verification verification,
        List<Finding> findings,
        List<String> failingUpstream,
        @Nullable ConsumerState consumer,
        @Nullable RefreshState refresh) {

    public static final Comparator<ViewReport> WORST_FIRST = Comparator.comparing(ViewReport::status)
            .thenComparing(ViewReport::database)
            .thenComparing(ViewReport::name);

    public ViewReport {
        findings = findings.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    public Status status() {
        return StatusPolicy.status(findings, verification);
    }

    public String qualifiedName() {
        return database + "." + name;
    }

    public ViewReport withFindings(List<Finding> newFindings) {
        return new ViewReport(database, name, pipeline, verification, newFindings, failingUpstream, consumer, refresh);
    }

    public ViewReport withVerification(Verification newVerification) {
        return new ViewReport(database, name, pipeline, newVerification, findings, failingUpstream, consumer, refresh);
    }

    public ViewReport withFailingUpstream(List<String> views) {
        return new ViewReport(database, name, pipeline, verification, findings, views, consumer, refresh);
    }
}
