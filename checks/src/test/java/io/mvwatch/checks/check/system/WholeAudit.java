package io.mvwatch.checks.check.system;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** One audit of a test's database, from the definitions to the report. */
public final class WholeAudit {
    public static final AuditOptions QUICK = AuditOptions.DEFAULT.withSettleTime(Duration.ZERO);

    private WholeAudit() {}

    public static ViewReport of(TestDatabase database, String view, AuditOptions options) {
        return at(database.url(), new TableName(database.name(), view), options);
    }

    public static ViewReport at(String url, TableName name, AuditOptions options) {
        try (Auditor auditor =
                Auditor.open(List.of(ConnectionSettings.of(url, null, null)), null, options.withWanted(name::equals))) {
            return auditor.audit(auditor.snapshot(), share -> {}).views().get(0);
        }
    }

    /** The status and the codes above a note, such as "failing missing-rows". */
    public static String verdict(ViewReport report) {
        return report.status().label()
                + report.findings().stream()
                        .filter(finding -> finding.severity() != Severity.INFO)
                        .map(finding -> " " + finding.code().label())
                        .collect(Collectors.joining());
    }
}
