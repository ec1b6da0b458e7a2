package io.mvwatch.checks.report;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.ViewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** An audit for the terminal, worst first. */
public final class TextReport {
    private static final int WIDTH = 110;
    private static final int EXAMPLES = 3;
    private static final String INDENT = "    ";

    private final boolean colour;
    private final boolean showRepair;

    public TextReport(boolean colour, boolean showRepair) {
        this.colour = colour;
        this.showRepair = showRepair;
    }

    /** The short form: one line for a healthy view, and one note for all that was left out. */
    public String of(AuditReport report) {
        return of(report, report.views().size() == 1);
    }

    public String of(AuditReport report, boolean verbose) {
        List<String> lines = new ArrayList<>();
        for (ViewReport view : report.views()) {
            List<String> details = details(view, verbose);
            lines.add(heading(view));
            lines.addAll(details);
            if (!details.isEmpty()) {
                lines.add("");
            }
        }
        if (!lines.isEmpty() && !lines.get(lines.size() - 1).isEmpty()) {
            lines.add("");
        }
        LeftOutSummary.of(verbose ? List.of() : report.views()).ifPresent(note -> lines.addAll(wrapped("", note)));
        report.leftOut().forEach(omission -> lines.addAll(wrapped("", Phrases.leftOut(omission))));
        lines.add(Phrases.totals(report));
        return String.join("\n", lines) + "\n";
    }

    /** The lines under a view's heading. */
    public List<String> details(ViewReport view) {
        return details(view, true);
    }

    private List<String> details(ViewReport view, boolean verbose) {
        List<String> lines = new ArrayList<>();
        view.findings().stream()
                .filter(finding -> verbose || finding.severity() != Severity.INFO)
                .forEach(finding -> lines.addAll(finding(finding)));
        Phrases.remarks(view, verbose)
                .forEach(remark -> withStatements("  ", remark).forEach(line -> lines.add(painted("2", line))));
        return lines;
    }

    /** A sentence may go on with SQL, which stays in one piece so that it can be copied. */
    private static List<String> withStatements(String indent, String text) {
        List<String> lines = TextTables.printable(text).lines().toList();
        return Stream.concat(
                        lines.stream().limit(1).flatMap(first -> wrapped(indent, first).stream()),
                        lines.stream().skip(1).map(line -> indent + INDENT + line))
                .toList();
    }

    /** One finding: what is wrong, the evidence, then the fix. */
    public List<String> finding(Finding finding) {
        String code = "  " + finding.code().label() + "  ";
        String indent = " ".repeat(Math.min(code.length(), 16));
        List<String> lines = new ArrayList<>(wrapped(
                indent,
                " ".repeat(code.length() - indent.length())
                        + (finding.severity() == Severity.INFO ? "Note: " : "")
                        + finding.summary()));
        lines.set(
                0,
                painted(
                                switch (finding.severity()) {
                                    case CRITICAL -> "31";
                                    case WARNING -> "33";
                                    case INFO -> "2";
                                },
                                code)
                        + lines.get(0).stripLeading());
        if (finding.severity() == Severity.INFO) {
            return lines;
        }
        Optional.ofNullable(finding.cause()).ifPresent(cause -> lines.addAll(wrapped(indent, cause)));
        evidence(finding.evidence()).forEach(line -> lines.add(indent + line));
        lines.addAll(withStatements(indent, finding.advice()));
        Optional.ofNullable(finding.repairCommand())
                .ifPresent(command -> lines.add(indent + INDENT + TextTables.printable(command)));
        if (showRepair) {
            finding.repair().forEach(statement -> lines.add(indent + INDENT + TextTables.printable(statement) + ";"));
        } else if (!finding.repair().isEmpty()) {
            lines.add(indent + "To read the repair's "
                    + Figures.count(finding.repair().size(), "statement") + ", add --show-repair or --format sql.");
        }
        if (showRepair && finding.evidence().query() != null) {
            lines.add(indent + "To see it:");
            lines.add(indent + INDENT
                    + TextTables.printable(finding.evidence().query().replace('\n', ' ')) + ";");
        }
        return lines;
    }

    private String heading(ViewReport view) {
        String status = String.format("%-10s", view.status().label().toUpperCase(Locale.ROOT));
        String route = TextTables.printable(Phrases.route(view).replace('\n', ' '));
        String tint = switch (view.status()) {
            case FAILING -> "1;31";
            case AT_RISK -> "1;33";
            case UNVERIFIED -> "1;36";
            case HEALTHY -> "1;32";
        };
        return painted(tint, status) + " " + route + " ".repeat(Math.max(2, 58 - route.length()))
                + painted("2", Phrases.compared(view.verification()));
    }

    private static List<String> evidence(Evidence evidence) {
        List<String> lines = new ArrayList<>();
        Difference difference = evidence.difference();
        if (difference != null && !difference.examples().rows().isEmpty()) {
            List<List<String>> rows =
                    difference.examples().rows().stream().limit(EXAMPLES).toList();
            lines.addAll(TextTables.lines(new TextTable(difference.examples().columns(), rows)));
            if (difference.keys() > rows.size()) {
                lines.set(
                        lines.size() - 1,
                        lines.get(lines.size() - 1) + "     … "
                                + Figures.count(difference.keys() - rows.size(), "more key"));
            }
        }
        if (evidence.witness() != null && difference == null) {
            Phrases.parts(evidence.witness()).forEach((caption, table) -> {
                lines.add(caption + ":");
                TextTables.lines(table).forEach(line -> lines.add(INDENT + line));
            });
        }
        evidence.facts()
                .forEach(fact -> lines.addAll(TextTables.printable(fact.name() + ": " + fact.value())
                        .lines()
                        .toList()));
        return lines;
    }

    private static List<String> wrapped(String indent, String text) {
        Matcher line = java.util.regex.Pattern.compile("\\G(.{1," + (WIDTH - indent.length()) + "}|\\S+)(?:\\s+|$)")
                .matcher(TextTables.printable(text.replace('\n', ' ')));
        return line.results().map(match -> indent + match.group(1)).toList();
    }

    private String painted(String code, String text) {
        return colour ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
    }
}
