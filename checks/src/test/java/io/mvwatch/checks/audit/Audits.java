package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs audits for tests. */
final class Audits {
    /** Nothing is being inserted in most tests, so there is nothing to wait for. */
    static final AuditOptions QUICK = AuditOptions.DEFAULT.withSettleTime(Duration.ZERO);

    private Audits() {}

    static AuditOptions of(TestDatabase database) {
        return QUICK.withWanted(view -> view.database().equals(database.name()));
    }

    static AuditOptions by(MethodChoice method, AuditOptions options) {
        return options.withDepth(options.full(), method, options.budget());
    }

    static Auditor open(String url, AuditOptions options) {
        return Auditor.open(List.of(ConnectionSettings.of(url, null, null)), null, options);
    }

    static AuditReport run(String url, AuditOptions options) {
        try (Auditor auditor = open(url, options)) {
            return auditor.audit(auditor.snapshot(), share -> {});
        }
    }

    static ViewReport view(AuditReport report, String name) {
        return report.views().stream()
                .filter(view -> view.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The status with the codes of all findings but notes, such as {@code failing/missing-rows}. */
    static String verdict(ViewReport view) {
        return Stream.concat(
                        Stream.of(view.status().label()),
                        view.findings().stream()
                                .filter(finding -> finding.severity() != Severity.INFO)
                                .map(finding -> finding.code().label())
                                .distinct()
                                .sorted())
                .collect(joining("/"));
    }

    static String describe(ViewReport view) {
        return view.qualifiedName() + "\n" + String.join("\n", new TextReport(false, false).details(view));
    }
}
