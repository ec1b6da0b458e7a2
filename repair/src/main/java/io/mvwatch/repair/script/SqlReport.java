package io.mvwatch.repair.script;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.checks.report.TextTables;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The repairs of an audit as one script, each view after those that it reads. */
public final class SqlReport {
    private SqlReport() {}

    public static String of(AuditReport report) {
        List<String> lines = new ArrayList<>(comment("Repairs for " + report.server() + ", from the audit of "
                + report.startedAt().truncatedTo(ChronoUnit.SECONDS)
                + ". Run the statements in order, and stop at the first error."));
        Set<List<String>> printed = new HashSet<>();
        Set<String> repaired = new HashSet<>();
        List<ViewReport> views = report.views().stream()
                .sorted(Comparator.comparingInt(view -> view.failingUpstream().size()))
                .toList();
        for (ViewReport view : views) {
            Optional<String> above =
                    view.failingUpstream().stream().filter(repaired::contains).findFirst();
            for (Finding finding : view.findings()) {
                if (finding.severity() != Severity.INFO) {
                    lines.add("");
                    lines.addAll(
                            comment(view.qualifiedName() + ", " + finding.code().label() + ": " + finding.summary()));
                    boolean outdated =
                            above.isPresent() && finding.repair().stream().anyMatch(RepairScript::isSwap);
                    lines.addAll(comment(
                            outdated
                                    ? "The repair of " + above.orElseThrow()
                                            + " changes its source: audit it again afterwards."
                                    : finding.advice()));
                    if (!outdated && !finding.repair().isEmpty() && printed.add(finding.repair())) {
                        finding.repair().forEach(statement -> lines.add(statement + ";"));
                        repaired.add(view.qualifiedName());
                    }
                }
            }
        }
        if (printed.isEmpty()) {
            lines.add("");
            lines.add("-- There is no repair to run.");
        }
        return String.join("\n", lines) + "\n";
    }

    private static List<String> comment(String text) {
        return text.lines().map(line -> "-- " + TextTables.printable(line)).toList();
    }
}
