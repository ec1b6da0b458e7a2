package io.mvwatch.migrations.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One check of migrations.
 *
 * @param files the new migrations
 * @param views worst first
 * @param leftOut the statements that were not run, and the views that are dropped
 */
public record CheckReport(
        List<String> files, Instant startedAt, Duration duration, List<CheckedView> views, List<Omission> leftOut) {
    /** The version of ClickHouse that the reference engine follows. */
    static final String VERSION = "26.7";

    static final String SERVER = "the reference engine";

    public List<CheckedView> affected() {
        return views.stream().filter(CheckedView::affected).toList();
    }

    /** The affected views as an audit's report, with the file and line at the start of each finding. */
    public AuditReport asAudit() {
        return audit(affected().stream()
                .map(view -> view.report()
                        .withFindings(view.findings().stream()
                                .map(CheckReport::placed)
                                .toList()))
                .toList());
    }

    AuditReport audit(List<ViewReport> reports) {
        return new AuditReport(SERVER, VERSION, startedAt, duration, reports, leftOut);
    }

    String totals() {
        Map<Status, Long> counts =
                affected().stream().collect(groupingBy(view -> view.report().status(), TreeMap::new, counting()));
        String migrations = Figures.count(files.size(), "migration") + (files.size() == 1 ? " affects " : " affect ");
        return counts.isEmpty()
                ? migrations + "none of " + Figures.count(views.size(), "view") + "."
                : migrations + affected().size() + " of " + Figures.count(views.size(), "view") + ": "
                        + counts.entrySet().stream()
                                .map(count -> count.getValue() + " "
                                        + count.getKey().label().replace('-', ' '))
                                .collect(joining(", "))
                        + ".";
    }

    private static Finding placed(LocatedFinding located) {
        Finding finding = located.finding();
        return located.location() == null
                ? finding
                : new Finding(
                        finding.code(),
                        finding.severity(),
                        finding.subject(),
                        located.location() + ": " + finding.summary(),
                        finding.cause(),
                        finding.evidence(),
                        finding.advice(),
                        finding.repair(),
                        finding.repairCommand());
    }
}
