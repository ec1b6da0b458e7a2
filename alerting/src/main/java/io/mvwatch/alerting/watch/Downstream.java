package io.mvwatch.alerting.watch;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Dependency;
import io.mvwatch.checks.finding.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Works out anew which failing views feed which, since a held or accepted finding changes a status after the audit. */
final class Downstream {
    private Downstream() {}

    static List<WatchedView> mark(List<WatchedView> views) {
        ListMultimap<List<String>, List<String>> readers = ArrayListMultimap.create();
        views.stream()
                .flatMap(view -> view.report().pipeline().dependencies().stream())
                .filter(edge -> edge.kind() != Dependency.Kind.WAITS_FOR)
                .forEach(edge -> readers.put(key(edge.from()), key(edge.to())));
        ListMultimap<List<String>, String> failingAbove = ArrayListMultimap.create();
        Set<String> passing = new HashSet<>();
        for (WatchedView view : views) {
            String name = view.id().qualifiedName();
            if (view.status() == Status.FAILING) {
                Traverser.<List<String>>forGraph(readers::get)
                        .breadthFirst(key(view))
                        .forEach(below -> failingAbove.put(below, name));
                failingAbove.remove(key(view), name);
            } else {
                passing.add(name);
            }
        }
        // The audit also knows the paths through views that are excluded.
        return views.stream()
                .map(view -> view.with(view.report()
                        .withFailingUpstream(Stream.concat(
                                        view.report().failingUpstream().stream()
                                                .filter(name -> !passing.contains(name)),
                                        failingAbove.get(key(view)).stream())
                                .distinct()
                                .toList())))
                .toList();
    }

    private static List<String> key(Dependency.Table table) {
        return List.of(table.database(), table.name());
    }

    private static List<String> key(WatchedView view) {
        return List.of(view.id().database(), view.id().name());
    }
}
