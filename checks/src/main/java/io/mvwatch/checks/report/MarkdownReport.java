package io.mvwatch.checks.report;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.ViewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An audit as Markdown, for a ticket or a pull request. */
public final class MarkdownReport {
    private MarkdownReport() {}

    public static String of(AuditReport report, boolean showRepair) {
        List<String> blocks = new ArrayList<>(
                List.of("# Audit of " + Markdown.text(report.server()), Markdown.text(Phrases.totals(report))));
        blocks.add(Markdown.table(new TextTable(
                List.of("Status", "View", "Compared", "Findings"),
                report.views().stream()
                        .map(view -> List.of(
                                view.status().label(),
                                Phrases.route(view),
                                Phrases.compared(view.verification()),
                                view.findings().stream()
                                        .map(finding -> finding.code().label())
                                        .distinct()
                                        .collect(joining(", "))))
                        .toList())));
        report.leftOut().forEach(omission -> blocks.add(Markdown.text(Phrases.leftOut(omission))));
        for (ViewReport view : report.views()) {
            List<String> remarks = Phrases.remarks(view, true);
            if (!view.findings().isEmpty() || !remarks.isEmpty()) {
                blocks.add("## " + Markdown.text(view.qualifiedName()) + ": "
                        + view.status().label());
                remarks.forEach(remark -> blocks.addAll(withStatements(remark)));
                view.findings().forEach(finding -> blocks.addAll(finding(finding, showRepair)));
            }
        }
        return blocks.stream().map(String::strip).collect(joining("\n\n", "", "\n"));
    }

    private static List<String> finding(Finding finding, boolean showRepair) {
        Evidence evidence = finding.evidence();
        List<String> blocks = new ArrayList<>(List.of(
                "### " + finding.code().label() + " (" + finding.severity().label() + ")",
                Markdown.text(finding.summary() + (finding.cause() == null ? "" : " " + finding.cause()))));
        if (evidence.difference() != null
                && !evidence.difference().examples().rows().isEmpty()) {
            blocks.add(Markdown.table(evidence.difference().examples()));
        }
        if (evidence.witness() != null) {
            Phrases.parts(evidence.witness())
                    .forEach((caption, table) -> blocks.addAll(List.of(caption + ":", Markdown.table(table))));
        }
        evidence.facts().forEach(fact -> blocks.add("- " + Markdown.text(fact.name() + ": " + fact.value())));
        blocks.addAll(withStatements(finding.advice()));
        Optional.ofNullable(finding.repairCommand()).map(Markdown::code).ifPresent(blocks::add);
        if (!finding.repair().isEmpty()) {
            blocks.add(
                    showRepair
                            ? Markdown.code(String.join(";\n", finding.repair()) + ";")
                            : "Print the repair with `--show-repair`.");
        }
        if (evidence.query() != null) {
            blocks.addAll(List.of(
                    "<details><summary>A query that shows it</summary>",
                    Markdown.code(evidence.query()),
                    "</details>"));
        }
        return blocks;
    }

    private static List<String> withStatements(String text) {
        String[] parts = text.split("\n", 2);
        return parts.length == 1
                ? List.of(Markdown.text(text))
                : List.of(Markdown.text(parts[0]), Markdown.code(parts[1]));
    }
}
