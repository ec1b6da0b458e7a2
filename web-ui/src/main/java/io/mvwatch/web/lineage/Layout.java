package io.mvwatch.web.lineage;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.List;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.FixedAlignment;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Alignment;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Where ELK's layered algorithm puts boxes and the lines between them.
 *
 * @param corners the top left corner of each box
 * @param paths the SVG path of each line
 */
record Layout(int width, int height, List<Point> corners, List<String> paths) {
    static final int BOX_HEIGHT = 52;
    private static final int CACHED_BOXES = 20_000;

    /** An open page asks for the same graph every five seconds. */
    private static final LoadingCache<Graph, Layout> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_BOXES)
            .<Graph, Layout>weigher((graph, layout) -> graph.widths().size())
            .build(CacheLoader.from(Layout::compute));

    record Point(int x, int y) {}

    /** The ends are positions in the list of boxes. */
    record Line(int from, int to) {}

    record Graph(List<Integer> widths, List<Line> lines) {}

    static {
        LayoutMetaDataService.getInstance().registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
    }

    static Layout of(Graph graph) {
        return CACHE.getUnchecked(graph);
    }

    private static synchronized Layout compute(Graph graph) {
        ElkNode root = ElkGraphUtil.createGraph();
        root.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
        root.setProperty(LayeredOptions.SPACING_NODE_NODE, 16.0);
        root.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 48.0);
        root.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 24.0);
        root.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
        root.setProperty(LayeredOptions.NODE_PLACEMENT_BK_FIXED_ALIGNMENT, FixedAlignment.BALANCED);
        root.setProperty(LayeredOptions.THOROUGHNESS, 2);
        List<ElkNode> boxes =
                graph.widths().stream().map(width -> box(root, width)).toList();
        List<ElkEdge> edges = graph.lines().stream()
                .map(line -> ElkGraphUtil.createSimpleEdge(
                        boxes.get(line.from()).getPorts().get(0), boxes.get(line.to())))
                .toList();
        new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
        return new Layout(
                (int) root.getWidth(),
                (int) root.getHeight(),
                boxes.stream()
                        .map(box -> new Point((int) box.getX(), (int) box.getY()))
                        .toList(),
                edges.stream().map(edge -> path(edge.getSections().get(0))).toList());
    }

    /** Lines that leave by one port share a trunk, which keeps a source with many views narrow. */
    private static ElkNode box(ElkNode root, int width) {
        ElkNode box = ElkGraphUtil.createNode(root);
        box.setDimensions(width, BOX_HEIGHT);
        box.setProperty(LayeredOptions.ALIGNMENT, Alignment.LEFT);
        ElkGraphUtil.createPort(box);
        return box;
    }

    private static String path(ElkEdgeSection section) {
        return ElkUtil.createVectorChain(section).stream()
                .map(point -> Math.round(point.x) + " " + Math.round(point.y))
                .collect(joining(" L", "M", ""));
    }
}
