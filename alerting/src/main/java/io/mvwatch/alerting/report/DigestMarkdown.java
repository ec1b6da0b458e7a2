package io.mvwatch.alerting.report;

import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.report.Markdown;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** A report as Markdown, short enough to paste into a ticket. */
final class DigestMarkdown {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);

    private final StringBuilder text = new StringBuilder();

    private DigestMarkdown() {}

    static String render(Digest digest) {
        DigestMarkdown markdown = new DigestMarkdown();
        markdown.write(digest);
        return markdown.text.toString();
    }

    private void write(Digest digest) {
        text.append("# %s\n\n%s: %s.\n"
                .formatted(
                        Markdown.text(digest.title()),
                        time(digest.createdAt()),
                        digest.snapshot().counts().sentence()));
        for (ServerState server : digest.snapshot().servers()) {
            if (server.blind() != null) {
                text.append("\n**%s has been unreadable since %s:** %s\n"
                        .formatted(
                                Markdown.text(server.name()),
                                time(server.blind().since()),
                                Markdown.text(server.blind().reason())));
            }
            if (server.paused(digest.createdAt()) || server.stale(digest.createdAt())) {
                text.append("\n**%s was last read: %s.**\n"
                        .formatted(
                                Markdown.text(server.name()),
                                server.lastRound() == null ? "never" : time(server.lastRound())));
            }
        }
        Digest.Changes changes = digest.changes();
        if (changes != null) {
            text.append(
                    changes.since() == null
                            ? "\nThis is the first report.\n"
                            : "\nThe last report was made at " + time(changes.since()) + ".\n");
            findings("New", changes.opened());
            findings("Resolved", changes.resolved());
            findings("Still open", changes.stillOpen());
        }
        table(
                "Could not be verified",
                List.of("Server", "View", "Why", "Next step"),
                digest.unverified().stream()
                        .map(view -> List.of(
                                view.view().server(), view.view().qualifiedName(), view.reason(), view.nextStep()))
                        .toList());
        table(
                "Accepted, ignored or not checked",
                List.of("Server", "View", "What", "Why"),
                digest.exemptions().stream()
                        .map(exemption -> List.of(
                                exemption.view().server(),
                                exemption.view().qualifiedName(),
                                (exemption.omission().kind() == Omission.Kind.ACCEPTED ? "accepted: " : "")
                                        + exemption.omission().what(),
                                exemption.omission().why()))
                        .toList());
        table(
                "Checks that could not run",
                List.of("Server", "Check", "Why"),
                digest.snapshot().servers().stream()
                        .flatMap(server -> server.leftOut().stream()
                                .map(omission -> List.of(server.name(), omission.what(), omission.why())))
                        .toList());
    }

    private void findings(String heading, List<Digest.Entry> entries) {
        table(
                heading,
                List.of("Server", "View", "Severity", "Code", "Since", "State", "Finding"),
                entries.stream()
                        .map(entry -> List.of(
                                entry.view().server(),
                                entry.view().qualifiedName(),
                                entry.severity().label(),
                                entry.code().label(),
                                time(entry.since()),
                                state(entry),
                                entry.summary()))
                        .toList());
    }

    private void table(String heading, List<String> columns, List<List<String>> rows) {
        text.append("\n## %s (%d)\n\n".formatted(heading, rows.size()));
        if (rows.isEmpty()) {
            text.append("None.\n");
            return;
        }
        text.append(Markdown.table(new TextTable(columns, rows)));
    }

    private static String state(Digest.Entry entry) {
        if (entry.resolvedAt() == null) {
            return entry.expired() ? "open; can no longer be checked" : "open";
        }
        return (entry.resolution() == null ? "resolved" : entry.resolution().label()) + " " + time(entry.resolvedAt());
    }

    private static String time(Instant time) {
        return TIME.format(time);
    }
}
