package io.mvwatch.web.page;

import io.mvwatch.web.render.Resources;
import io.mvwatch.web.request.Reply;
import io.mvwatch.web.request.RequestException;
import io.mvwatch.web.request.Route;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The style sheets and scripts, held in memory. */
public final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final String CSS = "text/css; charset=utf-8";
    private static final String SCRIPT = "text/javascript; charset=utf-8";

    private final Map<String, Reply> files = new TreeMap<>();

    public Assets() {
        Stream.of("base.css", "content.css", "dashboard.css", "print.css")
                .forEach(name -> add(name, CSS, Resources.asset(name)));
        Stream.of("theme.js", "morph.js", "freshness.js", "live.js", "actions.js", "chart.js", "lineage.js")
                .forEach(name -> add(name, SCRIPT, Resources.asset(name)));
        add("icon.svg", "image/svg+xml", Resources.asset("icon.svg"));
        add("uplot.css", CSS, Resources.text(UPLOT + "uPlot.min.css"));
        add("uplot.js", SCRIPT, Resources.text(UPLOT + "uPlot.iife.min.js"));
    }

    Route route() {
        return Route.get(
                "/assets/:name",
                parameters -> Optional.ofNullable(files.get(parameters.required("name")))
                        .orElseThrow(() -> RequestException.notFound("There is no such file.")));
    }

    /** Changes with any file, so that browsers can cache them across all but an upgrade. */
    String version() {
        return Integer.toHexString(files.values().stream()
                .map(file -> file.body().toString())
                .toList()
                .hashCode());
    }

    private void add(String name, String type, String content) {
        files.put(name, Reply.of(200, type, content).with("Cache-Control", "private, max-age=604800"));
    }
}
