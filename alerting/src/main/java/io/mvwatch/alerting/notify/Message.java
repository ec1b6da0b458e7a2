package io.mvwatch.alerting.notify;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.mvwatch.alerting.history.Resolution;
import java.util.List;
import java.util.TreeMap;

/** A notice in words. A line's link is relative to the dashboard's root. */
record Message(String title, List<Line> lines) {
    private static final int VIEWS_IN_TITLE = 3;

    record Line(String heading, String text, String link) {
        Line {
            heading = Lines.single(heading);
            text = Lines.single(text);
        }
    }

    Message {
        title = Lines.single(title);
    }

    static Message of(Notice notice) {
        if (notice instanceof Notice.Findings findings) {
            return of(findings.changes());
        }
        if (notice instanceof Notice.Blind blind) {
            return new Message(
                    "mvwatch cannot read " + blind.server(),
                    List.of(new Line("No view has been checked since " + blind.since(), blind.reason(), "")));
        }
        if (notice instanceof Notice.Recovered recovered) {
            return new Message(
                    "mvwatch can read " + recovered.server() + " again",
                    List.of(new Line(
                            "Audits have resumed",
                            "Findings that resolved meanwhile are announced as they are checked.",
                            "")));
        }
        Notice.Report report = (Notice.Report) notice;
        return new Message(
                "mvwatch report " + report.schedule() + ": " + report.views().sentence(),
                List.of(new Line(
                        "Findings since the last report",
                        report.opened() + " new, " + report.resolved() + " resolved, " + report.stillOpen()
                                + " still open.",
                        "report?id=" + report.id())));
    }

    private static Message of(List<Notice.Change> changes) {
        List<Line> lines = changes.stream()
                .map(change -> new Line(
                        heading(change), change.summary(), change.view().page()))
                .toList();
        if (changes.size() == 1) {
            return new Message("mvwatch: " + lines.get(0).heading(), lines);
        }
        String counts =
                changes.stream().collect(groupingBy(Message::event, TreeMap::new, counting())).entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(joining(", "));
        List<String> views = changes.stream()
                .map(change -> change.view().qualifiedName())
                .distinct()
                .toList();
        String names = String.join(", ", views.subList(0, Math.min(VIEWS_IN_TITLE, views.size())))
                + (views.size() > VIEWS_IN_TITLE ? " and " + (views.size() - VIEWS_IN_TITLE) + " more" : "");
        return new Message(
                "mvwatch: " + counts + " in " + names + " on "
                        + changes.get(0).view().server(),
                lines);
    }

    /** Only a fault that is gone is called resolved. */
    private static String event(Notice.Change change) {
        Resolution resolution = change.resolution();
        return resolution == null || resolution == Resolution.FIXED
                ? change.event().label()
                : resolution.label();
    }

    private static String heading(Notice.Change change) {
        String state = change.event() == Notice.Event.RESOLVED
                ? event(change)
                : change.severity().label();
        return "[" + state + "] " + change.code().label() + " in "
                + change.view().qualifiedName() + " on " + change.view().server();
    }
}
