package io.mvwatch.checks.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Counterexample;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The sentences that every rendering of an audit shares. */
final class Phrases {
    private Phrases() {}

    static String route(ViewReport view) {
        String target = view.pipeline().target();
        return view.qualifiedName() + (target == null || target.contains("..inner") ? "" : " → " + target);
    }

    static String compared(Verification verification) {
        String rows = Figures.count(verification.sourceRows(), "row");
        String share = " (" + Figures.percent(verification.coverage()) + ")";
        return switch (verification.method()) {
            case REPLAY -> "replayed " + rows + share;
            case SERVER -> "compared " + rows + " on the server" + share;
            case NONE -> "data not compared";
        };
    }

    /** What a reader should know of a view besides its findings. */
    static List<String> remarks(ViewReport view) {
        List<String> remarks = new ArrayList<>();
        if (view.verification().reason() != null) {
            remarks.add("Not verified: " + view.verification().reason() + ".");
        }
        if (!view.failingUpstream().isEmpty()) {
            remarks.add("Its source is written by a failing view, so its rows are wrong even where they agree with it: "
                    + String.join(", ", view.failingUpstream()) + ".");
        }
        ConsumerState consumer = view.consumer();
        if (consumer != null) {
            remarks.add("Kafka: " + Figures.count(consumer.consumers(), "consumer") + " of " + consumer.table()
                    + " read " + Figures.count(consumer.messagesRead(), "message") + "; "
                    + (consumer.lastCommit() == null
                            ? "no commit yet."
                            : "last commit at " + consumer.lastCommit() + "."));
        }
        RefreshState refresh = view.refresh();
        if (refresh != null) {
            remarks.add("Refresh " + refresh.schedule() + ": "
                    + (refresh.lastSuccess() == null
                            ? "no success is known."
                            : "last success at " + refresh.lastSuccess() + "."));
        }
        view.verification().leftOut().forEach(omission -> remarks.add(leftOut(omission)));
        return remarks;
    }

    static String leftOut(Omission omission) {
        String what = switch (omission.kind()) {
            case COLUMN -> "Left out: column ";
            case RANGE -> "Left out in part or whole: ";
            case CHECK -> "Not checked: ";
            case METHOD -> "Done without ";
            case ACCEPTED -> "Accepted: ";
        };
        String link = omission.kind() == Omission.Kind.ACCEPTED ? ". Reason: " : ", as ";
        return what + omission.what() + link + omission.why().replaceFirst("\\.$", "") + ".";
    }

    static String totals(AuditReport report) {
        if (report.views().isEmpty()) {
            return "No materialized view was found on " + report.server()
                    + ". ClickHouse hides those for which the user lacks the SHOW TABLES grant.";
        }
        Map<Status, Long> counts =
                report.views().stream().collect(groupingBy(ViewReport::status, TreeMap::new, counting()));
        return String.format(
                Locale.ROOT,
                "%s on %s: %s. %.1f s.",
                Figures.count(report.views().size(), "view"),
                report.server(),
                counts.entrySet().stream()
                        .map(count ->
                                count.getValue() + " " + count.getKey().label().replace('-', ' '))
                        .collect(joining(", ")),
                report.duration().toMillis() / 1000.0);
    }

    /** The parts of a witness, each under its caption. */
    static Map<String, TextTable> parts(Counterexample witness) {
        Map<String, TextTable> parts = new LinkedHashMap<>();
        parts.put("Take these rows", witness.firstInsert());
        parts.put("and these", witness.secondInsert());
        parts.put("As one insert they give", witness.asOneInsert());
        parts.put("As two they give", witness.asTwoInserts());
        return parts;
    }
}
