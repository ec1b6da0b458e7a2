package io.mvwatch.web.lineage;

import io.mvwatch.checks.finding.Status;
import io.mvwatch.web.render.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Pipelines laid out one below the other, in SVG units. */
public record Drawing(int width, int height, List<Box> boxes, List<Arrow> arrows) {
    private static final int BOX_WIDTH = 196;
    private static final int BOX_HEIGHT = 52;
    private static final int COLUMN_GAP = 64;
    private static final int ARROW_HEAD = 10;
    private static final int ROW_HEIGHT = 68;
    private static final int MARGIN = 24;
    private static final int LONGEST_LABEL = 22;

    /** The label is the node's name, shortened to fit. */
    public record Box(Lineage.Node node, String label, int x, int y, int width, int height) {}

    /** An arrow is affected if it carries rows of a failing view. */
    public record Arrow(Lineage.Link link, boolean affected, String path) {}

    public static Drawing of(Lineage lineage, List<Set<String>> pipelines) {
        List<Box> boxes = new ArrayList<>();
        List<Arrow> arrows = new ArrayList<>();
        int top = MARGIN;
        int columns = 1;
        boolean oneDatabase = pipelines.stream()
                        .flatMap(Set::stream)
                        .map(name -> name.split("\\.", 2)[0])
                        .distinct()
                        .count()
                == 1;
        for (Set<String> members : pipelines) {
            List<Lineage.Edge> edges = lineage.edgesWithin(members);
            Layers layers = new Layers(members, edges);
            for (String name : members) {
                Layers.Slot slot = layers.node(name);
                boxes.add(new Box(
                        lineage.node(name),
                        label(Wording.table(name), oneDatabase),
                        left(slot),
                        middle(slot, top) - BOX_HEIGHT / 2,
                        BOX_WIDTH,
                        BOX_HEIGHT));
            }
            for (Lineage.Edge edge : edges) {
                Lineage.Node from = lineage.node(edge.from());
                boolean affected =
                        edge.link() != Lineage.Link.DEPENDS && (from.affected() || from.status() == Status.FAILING);
                arrows.add(new Arrow(edge.link(), affected, path(layers.route(edge), top)));
            }
            top += (int) (layers.rows() * ROW_HEIGHT) + MARGIN;
            columns = Math.max(columns, layers.columns());
        }
        return new Drawing(2 * MARGIN + columns * (BOX_WIDTH + COLUMN_GAP) - COLUMN_GAP, top, boxes, arrows);
    }

    private static String path(List<Layers.Slot> route, int top) {
        int x = left(route.get(0)) + BOX_WIDTH;
        int y = middle(route.get(0), top);
        StringBuilder path = new StringBuilder("M" + x + " " + y);
        for (int step = 1; step < route.size(); step++) {
            int toX = left(route.get(step));
            int toY = middle(route.get(step), top);
            // An edge that closes a cycle swings out below the boxes.
            int swing = toX < x ? ROW_HEIGHT : 0;
            int reach = COLUMN_GAP / 2 + swing;
            path.append(" C" + (x + reach) + " " + (y + swing) + " " + (toX - ARROW_HEAD - reach) + " " + (toY + swing)
                    + " " + (toX - ARROW_HEAD) + " " + toY);
            x = toX + BOX_WIDTH;
            y = toY;
            path.append(" H").append(step < route.size() - 1 ? x : toX);
        }
        return path.toString();
    }

    private static int left(Layers.Slot slot) {
        return MARGIN + slot.column * (BOX_WIDTH + COLUMN_GAP);
    }

    private static int middle(Layers.Slot slot, int top) {
        return top + (int) Math.round(slot.row * ROW_HEIGHT);
    }

    private static String label(String name, boolean oneDatabase) {
        String text = oneDatabase || name.length() > LONGEST_LABEL ? name.substring(name.indexOf('.') + 1) : name;
        return text.codePointCount(0, text.length()) <= LONGEST_LABEL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_LABEL - 1)) + "…";
    }
}
