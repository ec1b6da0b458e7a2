package io.mvwatch.web.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Places one pipeline in columns, after Sugiyama: rank by longest path, route long edges through a waypoint in each
 * column that they cross, and set each node level with its neighbours.
 */
final class Layers {
    private static final int SWEEPS = 4;
    private static final double WAYPOINT_HEIGHT = 0.4;

    /** A node or a waypoint. Its {@code row} is the position of its centre, in node heights. */
    static final class Slot {
        final int column;
        double row;
        private final double height;
        private final List<Slot> before = new ArrayList<>();
        private final List<Slot> after = new ArrayList<>();

        private Slot(int column, double height) {
            this.column = column;
            this.height = height;
        }
    }

    private final List<List<Slot>> columns = new ArrayList<>();
    private final Map<String, Slot> nodes = new HashMap<>();
    private final Map<Lineage.Edge, List<Slot>> routes = new HashMap<>();
    private final double rows;

    Layers(Set<String> names, List<Lineage.Edge> edges) {
        Map<String, Integer> ranks = rank(names, edges);
        names.forEach(name -> nodes.put(name, slot(ranks.getOrDefault(name, 0), 1)));
        edges.forEach(this::addRoute);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            columns.forEach(column -> level(column, slot -> slot.before));
            for (int column = columns.size() - 1; column >= 0; column--) {
                level(columns.get(column), slot -> slot.after);
            }
        }
        columns.forEach(column -> level(column, slot -> slot.before));
        List<Slot> all = columns.stream().flatMap(List::stream).toList();
        double top = all.stream()
                .mapToDouble(slot -> slot.row - slot.height / 2)
                .min()
                .orElse(0);
        all.forEach(slot -> slot.row -= top);
        rows = all.stream()
                .mapToDouble(slot -> slot.row + slot.height / 2)
                .max()
                .orElse(0);
    }

    Slot node(String name) {
        return requireNonNull(nodes.get(name));
    }

    /** From the edge's start to its end, through its waypoints. */
    List<Slot> route(Lineage.Edge edge) {
        return requireNonNull(routes.get(edge));
    }

    int columns() {
        return columns.size();
    }

    double rows() {
        return rows;
    }

    private static Map<String, Integer> rank(Set<String> names, List<Lineage.Edge> edges) {
        Map<String, List<String>> inputs =
                edges.stream().collect(groupingBy(Lineage.Edge::to, mapping(Lineage.Edge::from, toList())));
        Map<String, Integer> ranks = new HashMap<>();
        List<String> waiting = new ArrayList<>(names);
        while (!waiting.isEmpty()) {
            List<String> ready = waiting.stream()
                    .filter(name -> ranks.keySet().containsAll(inputs.getOrDefault(name, List.of())))
                    .toList();
            // With none ready there is a cycle, which is cut at any of its nodes.
            for (String name : ready.isEmpty() ? List.of(waiting.get(0)) : ready) {
                ranks.put(
                        name,
                        inputs.getOrDefault(name, List.of()).stream()
                                .mapToInt(input -> ranks.getOrDefault(input, -1) + 1)
                                .max()
                                .orElse(0));
            }
            waiting.removeIf(ranks::containsKey);
        }
        // A table that nothing writes moves up to its first reader.
        Map<String, Integer> firstReader = new HashMap<>();
        edges.stream()
                .filter(edge -> !inputs.containsKey(edge.from()))
                .forEach(edge -> firstReader.merge(edge.from(), ranks.getOrDefault(edge.to(), 1) - 1, Math::min));
        firstReader.forEach((name, rank) -> ranks.put(name, Math.max(0, rank)));
        return ranks;
    }

    private Slot slot(int column, double height) {
        while (columns.size() <= column) {
            columns.add(new ArrayList<>());
        }
        Slot slot = new Slot(column, height);
        slot.row = columns.get(column).size();
        columns.get(column).add(slot);
        return slot;
    }

    private void addRoute(Lineage.Edge edge) {
        Slot end = node(edge.to());
        List<Slot> route = new ArrayList<>(List.of(node(edge.from())));
        for (int column = route.get(0).column + 1; column < end.column; column++) {
            route.add(slot(column, WAYPOINT_HEIGHT));
        }
        route.add(end);
        for (int step = 1; step < route.size() && route.get(0).column < end.column; step++) {
            route.get(step - 1).after.add(route.get(step));
            route.get(step).before.add(route.get(step - 1));
        }
        routes.put(edge, route);
    }

    private static void level(List<Slot> column, Function<Slot, List<Slot>> neighbours) {
        column.forEach(slot -> slot.row = neighbours.apply(slot).stream()
                .mapToDouble(other -> other.row)
                .average()
                .orElse(slot.row));
        column.sort(Comparator.comparingDouble(slot -> slot.row));
        double free = Double.NEGATIVE_INFINITY;
        double pushed = 0;
        for (Slot slot : column) {
            double row = Math.max(slot.row, free + slot.height / 2);
            pushed += row - slot.row;
            slot.row = row;
            free = row + slot.height / 2;
        }
        for (Slot slot : column) {
            slot.row -= pushed / column.size();
        }
    }
}
