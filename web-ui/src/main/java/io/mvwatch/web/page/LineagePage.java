package io.mvwatch.web.page;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.web.lineage.Drawing;
import io.mvwatch.web.lineage.Lineage;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Selections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The drawn part of one server's lineage, and the list to choose from.
 *
 * @param focus the chosen view, or else the worst; absent if the server has none
 * @param below the views that the rows of {@code focus} reach
 * @param matches the views that the search finds, worst first
 */
public record LineagePage(
        String server,
        Parameters parameters,
        Scope scope,
        Drawing drawing,
        Lineage.@Nullable Node focus,
        List<Lineage.Node> below,
        Page<Lineage.Node> matches) {
    private static final int MOST_NODES_AT_ONCE = 120;
    private static final int MOST_NODES_THROUGH_A_VIEW = 1500;
    private static final int MOST_LISTED = 200;

    /** How much is drawn. */
    public enum Scope implements Labelled {
        ALL,
        PIPELINE,
        /** Only what leads to the view and follows from it. */
        PATHS,
        /** Only the nearest part of that. */
        NEAREST
    }

    static LineagePage of(Snapshot snapshot, Parameters parameters) {
        ViewId asked = parameters.text("name") == null
                ? null
                : parameters.view(snapshot).id();
        String usual = snapshot.views().isEmpty()
                ? snapshot.servers().get(0).name()
                : snapshot.views().get(0).id().server();
        String server = requireNonNullElse(parameters.text("server"), usual);
        List<WatchedView> views = snapshot.viewsOf(server);
        Lineage lineage = new Lineage(views);
        List<String> words = parameters.words();
        Page<Lineage.Node> matches = Page.of(
                views.stream()
                        .filter(view -> Selections.matches(view, words))
                        .map(view -> lineage.node(Lineage.name(view.id())))
                        .toList(),
                0,
                MOST_LISTED);
        if (views.isEmpty()) {
            return new LineagePage(
                    server, parameters, Scope.ALL, Drawing.of(lineage, Set.of()), null, List.of(), matches);
        }
        String focus = Lineage.name(requireNonNullElse(asked, views.get(0).id()));
        List<Set<String>> pipelines = lineage.pipelines();
        Scope scope = Scope.ALL;
        Set<String> drawn = pipelines.stream().flatMap(Set::stream).collect(toSet());
        if (asked != null || drawn.size() > MOST_NODES_AT_ONCE) {
            scope = Scope.PIPELINE;
            drawn = pipelines.stream()
                    .filter(members -> members.contains(focus))
                    .findFirst()
                    .orElseThrow();
        }
        if (drawn.size() > MOST_NODES_AT_ONCE) {
            Set<String> paths = lineage.through(focus);
            scope = paths.size() > MOST_NODES_THROUGH_A_VIEW ? Scope.NEAREST : Scope.PATHS;
            drawn = paths.stream().limit(MOST_NODES_THROUGH_A_VIEW).collect(toSet());
        }
        return new LineagePage(
                server,
                parameters,
                scope,
                Drawing.of(lineage, drawn),
                lineage.node(focus),
                lineage.viewsBelow(focus),
                matches);
    }
}
