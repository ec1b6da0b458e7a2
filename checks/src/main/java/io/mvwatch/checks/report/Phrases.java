package io.mvwatch.checks.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Counterexample;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Method;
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
import java.util.Optional;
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
        String totals = "totalled " + Figures.percent(verification.totalled());
        if (verification.method() == Method.NONE || (verification.sourceRows() == 0 && verification.totalled() > 0)) {
            return verification.totalled() > 0 ? totals : "data not compared";
        }
        return (verification.totalled() > verification.coverage() ? totals + ", " : "")
                + (verification.method() == Method.REPLAY ? "replayed " + rows : "compared " + rows + " on the server")
                + share;
    }

    /** What a reader should know of a view besides its findings. Unless {@code verbose}, only what calls for action. */
    static List<String> remarks(ViewReport view, boolean verbose) {
        List<String> remarks = new ArrayList<>();
        if (view.verification().reason() != null) {
            remarks.add("Not verified: " + view.verification().reason() + ".");
            if (view.status() != Status.FAILING) {
                Optional.ofNullable(view.verification().nextStep()).ifPresent(remarks::add);
            }
        }
        if (!view.failingUpstream().isEmpty()) {
            remarks.add(
                    "It reads what a failing view writes, so its rows may be wrong even where they agree with its source: "
                            + String.join(", ", view.failingUpstream()) + ".");
        }
        ConsumerState consumer = view.consumer();
        boolean brief = !verbose && view.status() == Status.HEALTHY;
        if (consumer != null && !brief) {
            remarks.add("Kafka: " + Figures.count(consumer.consumers(), "consumer") + " of " + consumer.table()
                    + " read " + Figures.count(consumer.messagesRead(), "message") + "; "
                    + (consumer.lastCommit() == null
                            ? "no commit yet."
                            : "last commit at " + consumer.lastCommit() + "."));
        }
        RefreshState refresh = view.refresh();
        if (refresh != null && !brief) {
            remarks.add("Refresh " + refresh.schedule() + ": "
                    + (refresh.lastSuccess() == null
                            ? "no success is known."
                            : "last success at " + refresh.lastSuccess() + "."));
        }
        view.verification().leftOut().stream()
                .filter(omission -> verbose || LeftOutSummary.isAlwaysListed(omission))
                .forEach(omission -> remarks.add(leftOut(omission)));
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
