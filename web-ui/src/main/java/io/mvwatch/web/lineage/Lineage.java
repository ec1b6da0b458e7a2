package io.mvwatch.web.lineage;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How rows flow through one server's views. Nodes are named {@code database.name}. */
public final class Lineage {
    public enum Link implements Labelled {
        /** A source feeds a view, or a view writes its target. */
        ROWS,
        JOIN,
        /** A refresh waits for another. */
        DEPENDS
    }

    public record Edge(String from, String to, Link link) {}

    /**
     * A view or a table.
     *
     * @param view absent for a table
     * @param affected whether rows of a failing view reach it
     */
    public record Node(
            String name, @Nullable ViewId view, @Nullable Status status, String detail, boolean affected) {}

    private final Map<String, WatchedView> views = new LinkedHashMap<>();
    private final Map<String, String> engines = new HashMap<>();
    private final Map<String, List<Edge>> outgoing = new HashMap<>();
    private final Map<String, List<Edge>> incoming = new HashMap<>();
    private final Set<Edge> edges = new LinkedHashSet<>();
    private final Set<String> affected;

    /** The views come worst first. */
    public Lineage(List<WatchedView> watched) {
        for (WatchedView view : watched) {
            String name = view.id().qualifiedName();
            Pipeline pipeline = view.report().pipeline();
            views.put(name, view);
            pipeline.sources().forEach(source -> add(new Edge(source, name, Link.ROWS)));
            pipeline.lookups().forEach(lookup -> add(new Edge(lookup, name, Link.JOIN)));
            pipeline.waitsFor().forEach(other -> add(new Edge(other, name, Link.DEPENDS)));
            if (pipeline.target() != null) {
                add(new Edge(name, pipeline.target(), Link.ROWS));
                engines.put(pipeline.target(), requireNonNullElse(pipeline.targetEngine(), "missing table"));
            }
        }
        List<String> written = views.keySet().stream()
                .filter(name -> node(name, false).status() == Status.FAILING)
                .flatMap(name -> next(name, Link.DEPENDS))
                .toList();
        affected = reach(written, name -> next(name, Link.DEPENDS));
    }

    public Node node(String name) {
        return node(name, affected.contains(name));
    }

    /** Groups of nodes that rows connect, worst first, each with its worst view first. A shared lookup table joins no two. */
    public List<Set<String>> pipelines() {
        List<Set<String>> pipelines = new ArrayList<>();
        Set<String> placed = new HashSet<>();
        for (String view : views.keySet()) {
            if (!placed.contains(view)) {
                Set<String> members =
                        reach(List.of(view), name -> Stream.concat(next(name, Link.JOIN), previous(name, Link.JOIN)));
                placed.addAll(members);
                pipelines.add(withInputs(members));
            }
        }
        return pipelines;
    }

    /** A view with only what leads to it and follows from it. */
    public Set<String> through(String view) {
        Set<String> members = reach(List.of(view), name -> previous(name, Link.JOIN));
        members.addAll(reach(List.of(view), name -> next(name, Link.JOIN)));
        return withInputs(members);
    }

    public List<Edge> edgesWithin(Set<String> members) {
        return members.stream()
                .flatMap(name -> outgoing.getOrDefault(name, List.of()).stream())
                .filter(edge -> members.contains(edge.to()))
                .toList();
    }

    private Node node(String name, boolean isAffected) {
        WatchedView view = views.get(name);
        if (view == null) {
            return new Node(name, null, null, engines.getOrDefault(name, "source table"), isAffected);
        }
        return new Node(
                name, view.id(), view.status(), view.report().pipeline().kind().label() + " view", isAffected);
    }

    private void add(Edge edge) {
        if (edges.add(edge)) {
            outgoing.computeIfAbsent(edge.from(), name -> new ArrayList<>()).add(edge);
            incoming.computeIfAbsent(edge.to(), name -> new ArrayList<>()).add(edge);
        }
    }

    private Set<String> withInputs(Set<String> members) {
        Set<String> all = new LinkedHashSet<>(members);
        members.stream()
                .filter(views::containsKey)
                .flatMap(name -> previous(name, Link.DEPENDS))
                .forEach(all::add);
        return all;
    }

    private Stream<String> next(String name, Link except) {
        return outgoing.getOrDefault(name, List.of()).stream()
                .filter(edge -> edge.link() != except)
                .map(Edge::to);
    }

    private Stream<String> previous(String name, Link except) {
        return incoming.getOrDefault(name, List.of()).stream()
                .filter(edge -> edge.link() != except)
                .map(Edge::from);
    }

    private static Set<String> reach(List<String> starts, Function<String, Stream<String>> neighbours) {
        Set<String> reached = new LinkedHashSet<>(starts);
        Deque<String> waiting = new ArrayDeque<>(reached);
        while (!waiting.isEmpty()) {
            for (String name : neighbours.apply(waiting.remove()).toList()) {
                if (reached.add(name)) {
                    waiting.add(name);
                }
            }
        }
        return reached;
    }
}
