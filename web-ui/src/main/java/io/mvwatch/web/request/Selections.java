package io.mvwatch.web.request;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The filters of the lists, the same on pages and in the API. */
public final class Selections {
    public enum FindingState implements Labelled {
        OPEN,
        RESOLVED,
        ALL
    }

    private Selections() {}

    public static List<WatchedView> views(Snapshot snapshot, Parameters parameters) {
        Status status = parameters.choice("status", Status.class);
        ViewKind kind = parameters.choice("kind", ViewKind.class);
        FindingCode code = parameters.choice("code", FindingCode.class);
        String server = parameters.text("server");
        String database = parameters.text("database");
        List<String> words = parameters.words();
        return snapshot.views().stream()
                .filter(view -> status == null || view.status() == status)
                .filter(view -> kind == null || view.report().pipeline().kind() == kind)
                .filter(view ->
                        code == null || view.report().findings().stream().anyMatch(finding -> finding.code() == code))
                .filter(view -> server == null || view.id().server().equals(server))
                .filter(view -> database == null || view.id().database().equals(database))
                .filter(view -> matches(view, words))
                .toList();
    }

    /** Whether each word occurs in a name, a label or a finding of the view. */
    public static boolean matches(WatchedView view, List<String> words) {
        return words.isEmpty() || words.stream().allMatch(searchable(view)::contains);
    }

    /** The view need not exist any more. */
    public static Page<TrackedFinding> findings(Backend backend, Parameters parameters, int offset, int limit) {
        FindingState state = requireNonNullElse(parameters.choice("state", FindingState.class), FindingState.OPEN);
        FindingHistory.Filter filter = new FindingHistory.Filter(
                state == FindingState.ALL ? null : state == FindingState.OPEN,
                parameters.text("server"),
                parameters.text("database"),
                parameters.text("name"),
                parameters.choice("code", FindingCode.class),
                parameters.choice("severity", Severity.class),
                parameters.words(),
                parameters.days());
        return new FindingHistory(backend.store()).page(filter, offset, limit);
    }

    private static String searchable(WatchedView view) {
        Pipeline pipeline = view.report().pipeline();
        List<String> words = new ArrayList<>(pipeline.sources());
        words.add(view.id().qualifiedName());
        words.add(requireNonNullElse(pipeline.target(), ""));
        view.labels().forEach((name, value) -> words.add(name + "=" + value));
        words.addAll(pipeline.lookups());
        words.add(requireNonNullElse(view.report().verification().reason(), ""));
        view.report()
                .findings()
                .forEach(finding -> words.addAll(
                        List.of(finding.code().label(), finding.summary(), requireNonNullElse(finding.cause(), ""))));
        return String.join("\n", words).toLowerCase(Locale.ROOT);
    }
}
