package io.mvwatch.migrations.report;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.checks.report.MarkdownReport;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.checks.report.TextTables;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A check for people: the affected views, worst first. */
public final class CheckText {
    private static final String INDENT = " ".repeat(16);

    private CheckText() {}

    public static String forTerminal(CheckReport report, boolean colour) {
        TextReport text = new TextReport(colour, false);
        List<String> lines = new ArrayList<>();
        for (CheckedView view : report.affected()) {
            ViewReport own = view.report();
            String target = own.pipeline().target();
            lines.add(printable(String.format(
                    "%-10s %s%s",
                    own.status().label().toUpperCase(Locale.ROOT),
                    new TableName(own.database(), own.name()),
                    target == null || target.contains("..inner") ? "" : " → " + target)));
            List<String> details = new ArrayList<>();
            Location last = null;
            for (LocatedFinding located : view.findings()) {
                if (located.location() != null && !located.location().equals(last)) {
                    details.add("  " + printable(located.location().toString()));
                }
                last = located.location();
                details.addAll(text.finding(located.finding()));
                Difference changes = located.finding().evidence().difference();
                if (located.finding().subject().equals("output") && changes != null) {
                    TextTables.lines(changes.examples()).forEach(line -> details.add(INDENT + line));
                }
            }
            details.addAll(text.details(own.withFindings(List.of())));
            lines.addAll(details);
            lines.addAll(details.isEmpty() ? List.of() : List.of(""));
        }
        if (!lines.isEmpty() && !lines.get(lines.size() - 1).isEmpty()) {
            lines.add("");
        }
        report.leftOut()
                .forEach(omission ->
                        lines.add(printable("Not checked: " + omission.what() + ", as " + omission.why() + ".")));
        lines.add(report.totals());
        return String.join("\n", lines) + "\n";
    }

    public static String asMarkdown(CheckReport report) {
        AuditReport audit = report.asAudit();
        // The first two blocks of an audit are its title and its totals.
        String[] blocks = MarkdownReport.of(audit, false).split("\n\n", 3);
        return "# Check of migrations\n\n" + report.totals()
                + (audit.views().isEmpty() && audit.leftOut().isEmpty() ? "\n" : "\n\n" + blocks[2]);
    }

    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "\uFFFD");
    }
}
