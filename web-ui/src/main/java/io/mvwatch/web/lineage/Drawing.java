package io.mvwatch.web.lineage;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.finding.Status;
import io.mvwatch.web.render.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A part of the lineage laid out from left to right, in SVG units. */
public record Drawing(int width, int height, List<Box> boxes, List<Arrow> arrows) {
    /** The widths of one cell in the two monospaced fonts of a box. */
    private static final double LABEL_CELL = 7.6;

    private static final double DETAIL_CELL = 6.7;
    private static final int PADDING = 46;
    /** From here on lie the scripts of East Asia and emoji, whose characters take two cells. */
    private static final int FIRST_WIDE_CHARACTER = 0x1100;
    /** A box has room for the longest status, so that a change of status moves nothing. */
    private static final String LONGEST_STATUS = "Unverified · ";

    public record Box(Lineage.Node node, String label, int x, int y, int width, int height) {}

    /** An arrow is affected if it carries rows of a failing view. */
    public record Arrow(Lineage.Edge edge, boolean affected, String path) {}

    public static Drawing of(Lineage lineage, Set<String> members) {
        // By name, so that the layout does not depend on which view is worst.
        Set<String> names = new TreeSet<>(members);
        List<Lineage.Node> nodes = names.stream().map(lineage::node).toList();
        boolean oneDatabase =
                nodes.stream().map(Lineage.Node::database).distinct().count() == 1;
        List<String> labels =
                nodes.stream().map(node -> label(node, oneDatabase)).toList();
        Map<String, Integer> positions = new HashMap<>();
        List<Integer> widths = new ArrayList<>();
        for (Lineage.Node node : nodes) {
            positions.put(node.name(), widths.size());
            String detail = (node.view() == null ? "" : LONGEST_STATUS) + node.detail();
            widths.add(PADDING
                    + (int) Math.max(cells(labels.get(widths.size())) * LABEL_CELL, cells(detail) * DETAIL_CELL));
        }
        List<Lineage.Edge> edges = lineage.edgesWithin(names).stream()
                .sorted(comparing(Lineage.Edge::from)
                        .thenComparing(Lineage.Edge::to)
                        .thenComparing(Lineage.Edge::kind))
                .toList();
        Layout layout = Layout.of(new Layout.Graph(
                widths,
                edges.stream()
                        .map(edge -> new Layout.Line(
                                requireNonNull(positions.get(edge.from())), requireNonNull(positions.get(edge.to()))))
                        .toList()));
        List<Box> boxes = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            Layout.Point corner = layout.corners().get(index);
            boxes.add(new Box(
                    nodes.get(index), labels.get(index), corner.x(), corner.y(), widths.get(index), Layout.BOX_HEIGHT));
        }
        List<Arrow> arrows = new ArrayList<>();
        for (Lineage.Edge edge : edges) {
            Lineage.Node from = lineage.node(edge.from());
            boolean affected =
                    edge.link() != Lineage.Link.DEPENDS && (from.affected() || from.status() == Status.FAILING);
            arrows.add(new Arrow(edge, affected, layout.paths().get(arrows.size())));
        }
        return new Drawing(layout.width(), layout.height(), boxes, arrows);
    }

    private static String label(Lineage.Node node, boolean oneDatabase) {
        String shown = Wording.table(node.name());
        return oneDatabase && shown.equals(node.name()) ? node.table() : shown;
    }

    private static int cells(String text) {
        return text.codePoints()
                .map(character -> character < FIRST_WIDE_CHARACTER ? 1 : 2)
                .sum();
    }
}
