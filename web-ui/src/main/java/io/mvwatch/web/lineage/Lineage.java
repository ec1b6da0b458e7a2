package io.mvwatch.web.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Dependency;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.engine.sql.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How rows flow through one server's views. Nodes are named {@code database.name}, with the database quoted if it holds a dot. */
public final class Lineage {
    public enum Link implements Labelled {
        ROWS,
        JOIN,
        /** A refresh waits for another. */
        DEPENDS
    }

    /** {@code link} is the family of {@code kind}, by which the edge is drawn. */
    public record Edge(String from, String to, Link link, Dependency.Kind kind) {}

    /**
     * A materialized view, or a table, plain view or dictionary.
     *
     * @param view present for a materialized view that is audited
     * @param affected whether rows of a failing view reach it
     */
    public record Node(
            String name,
            String database,
            String table,
            @Nullable ViewId view,
            @Nullable Status status,
            String detail,
            boolean affected) {}

    private final Map<String, WatchedView> views = new LinkedHashMap<>();
    private final Map<String, Dependency.Table> tables = new HashMap<>();
    private final Set<Edge> edges = new HashSet<>();
    private final ListMultimap<String, Edge> outgoing = ArrayListMultimap.create();
    private final ListMultimap<String, Edge> incoming = ArrayListMultimap.create();
    private final Set<String> affected;

    /** The views come worst first. */
    public Lineage(List<WatchedView> watched) {
        for (WatchedView view : watched) {
            views.put(name(view.id()), view);
            view.report().pipeline().dependencies().forEach(this::add);
        }
        affected = reach(
                watched.stream()
                        .filter(view -> view.status() == Status.FAILING)
                        .flatMap(view -> readers(name(view.id())))
                        .toList(),
                this::readers);
    }

    public static String name(ViewId view) {
        return name(view.database(), view.name());
    }

    public Node node(String name) {
        WatchedView view = views.get(name);
        if (view != null) {
            ViewId id = view.id();
            String kind = view.report().pipeline().kind().label() + " view";
            return new Node(name, id.database(), id.name(), id, view.status(), kind, affected.contains(name));
        }
        Dependency.Table table = requireNonNull(tables.get(name));
        String detail = switch (requireNonNullElse(table.engine(), "")) {
            case "" -> "missing or hidden";
            case "View" -> "plain view";
            case "MaterializedView" -> "view that is not audited";
            case "Dictionary" -> "dictionary";
            default -> table.engine() + " table";
        };
        return new Node(name, table.database(), table.name(), null, null, detail, affected.contains(name));
    }

    /**
     * Groups of connected nodes, worst first, each with its worst view first. A lookup table joins two groups only if a
     * view writes it; otherwise it belongs to each.
     */
    public List<Set<String>> pipelines() {
        Set<String> written = reach(List.copyOf(views.keySet()), this::readers);
        Predicate<Edge> joins = edge -> edge.link() != Link.JOIN || written.contains(edge.from());
        List<Set<String>> pipelines = new ArrayList<>();
        Set<String> placed = new HashSet<>();
        for (String view : views.keySet()) {
            if (!placed.contains(view)) {
                Set<String> members = reach(
                        List.of(view),
                        name -> Stream.concat(
                                outgoing.get(name).stream().filter(joins).map(Edge::to),
                                incoming.get(name).stream().filter(joins).map(Edge::from)));
                placed.addAll(members);
                pipelines.add(
                        reach(List.copyOf(members), name -> inputs(name).filter(input -> !written.contains(input))));
            }
        }
        return pipelines;
    }

    /** A view, then what follows from it and what leads to it, each nearest first. */
    public Set<String> through(String view) {
        Set<String> members =
                reach(List.of(view), name -> outgoing.get(name).stream().map(Edge::to));
        members.addAll(reach(List.of(view), this::inputs));
        return members;
    }

    /** The materialized views that its rows reach, nearest first. */
    public List<Node> viewsBelow(String view) {
        return reach(List.of(view), this::readers).stream()
                .skip(1)
                .filter(views::containsKey)
                .map(this::node)
                .toList();
    }

    public List<Edge> edgesWithin(Set<String> members) {
        return members.stream()
                .flatMap(name -> outgoing.get(name).stream())
                .filter(edge -> members.contains(edge.to()))
                .toList();
    }

    private void add(Dependency dependency) {
        Link link = switch (dependency.kind()) {
            case SOURCE, TARGET, READS, FORWARDS -> Link.ROWS;
            case LOOKUP -> Link.JOIN;
            case WAITS_FOR -> Link.DEPENDS;
        };
        Edge edge = new Edge(add(dependency.from()), add(dependency.to()), link, dependency.kind());
        if (edges.add(edge)) {
            outgoing.put(edge.from(), edge);
            incoming.put(edge.to(), edge);
        }
    }

    private String add(Dependency.Table table) {
        String name = name(table.database(), table.name());
        tables.putIfAbsent(name, table);
        return name;
    }

    private Stream<String> readers(String name) {
        return outgoing.get(name).stream()
                .filter(edge -> edge.link() != Link.DEPENDS)
                .map(Edge::to);
    }

    private Stream<String> inputs(String name) {
        return incoming.get(name).stream().map(Edge::from);
    }

    private static String name(String database, String table) {
        return (database.contains(".") || database.contains("`") ? Quoting.backquoted(database) : database) + "."
                + table;
    }

    private static Set<String> reach(List<String> starts, Function<String, Stream<String>> neighbours) {
        Set<String> reached = new LinkedHashSet<>();
        Traverser.<String>forGraph(name -> neighbours.apply(name).toList())
                .breadthFirst(starts)
                .forEach(reached::add);
        return reached;
    }
}
