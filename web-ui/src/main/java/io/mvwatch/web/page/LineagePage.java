package io.mvwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.web.lineage.Drawing;
import io.mvwatch.web.lineage.Lineage;
import io.mvwatch.web.request.Parameters;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The drawn part of one server's lineage.
 *
 * @param focus the view whose pipeline is drawn; absent if all are
 * @param partial whether that pipeline is too large, so that only the paths through the view are drawn
 */
public record LineagePage(
        String server,
        Drawing drawing,
        List<Choice> choices,
        @Nullable String focus,
        boolean partial,
        boolean fitsWhole) {
    private static final int MOST_NODES_AT_ONCE = 60;

    /** A pipeline, named after its worst view. */
    public record Choice(Lineage.Node view, long views, boolean shown) {}

    static LineagePage of(Snapshot snapshot, Parameters parameters) {
        ViewId asked = parameters.text("name") == null
                ? null
                : parameters.view(snapshot).id();
        String usual = snapshot.views().isEmpty()
                ? snapshot.servers().get(0).name()
                : snapshot.views().get(0).id().server();
        String server = requireNonNullElse(parameters.text("server"), usual);
        Lineage lineage = new Lineage(snapshot.viewsOf(server));
        List<Set<String>> pipelines = lineage.pipelines();
        boolean fitsWhole = pipelines.stream().mapToInt(Set::size).sum() <= MOST_NODES_AT_ONCE;
        String focus = asked != null
                ? asked.qualifiedName()
                : fitsWhole ? null : pipelines.get(0).iterator().next();
        List<Set<String>> shown = focus == null
                ? pipelines
                : pipelines.stream()
                        .filter(members -> members.contains(focus))
                        .limit(1)
                        .toList();
        List<Choice> choices = pipelines.stream()
                .map(members -> new Choice(
                        lineage.node(members.iterator().next()),
                        members.stream()
                                .filter(name -> lineage.node(name).view() != null)
                                .count(),
                        focus != null && members.contains(focus)))
                .toList();
        if (focus != null && shown.get(0).size() > MOST_NODES_AT_ONCE) {
            return new LineagePage(
                    server, Drawing.of(lineage, List.of(lineage.through(focus))), choices, focus, true, false);
        }
        return new LineagePage(server, Drawing.of(lineage, shown), choices, focus, false, fitsWhole);
    }
}
