package io.mvwatch.web.page;

import io.mvwatch.alerting.report.ReportFormat;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.web.render.Templates;
import io.mvwatch.web.request.Backend;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Reply;
import io.mvwatch.web.request.Route;
import io.mvwatch.web.request.Selections;
import io.mvwatch.web.request.StoredReports;
import java.util.List;
import java.util.function.BiFunction;

/** The routes of the pages. */
public final class Pages {
    private static final int ROWS_PER_PAGE = 50;

    /** Why a request failed. */
    public record ErrorPage(int status, String message) {}

    private final Backend backend;
    private final Assets assets = new Assets();
    private final String assetVersion = assets.version();

    public Pages(Backend backend) {
        this.backend = backend;
    }

    public List<Route> routes() {
        return List.of(
                assets.route(),
                page("/", "overview", OverviewPage::of),
                page("/lineage", "lineage", LineagePage::of),
                page(
                        "/view",
                        "view",
                        (snapshot, parameters) -> ViewPage.of(parameters.view(snapshot), backend.store())),
                page(
                        "/findings",
                        "findings",
                        (snapshot, parameters) ->
                                new Listing<>(Selections.findings(backend, parameters, ROWS_PER_PAGE), parameters)),
                page(
                        "/reports",
                        "reports",
                        (snapshot, parameters) -> new Listing<>(
                                backend.reports().page(parameters.offset(), parameters.limit(ROWS_PER_PAGE)),
                                parameters)),
                Route.get(
                        "/report",
                        parameters -> StoredReports.reply(backend.reports(), parameters.id(), ReportFormat.HTML)));
    }

    /** The depth is the number of folders between the dashboard's root and the path that failed. */
    public Reply error(int status, String message, int depth) {
        Frame frame = new Frame(backend.watch().snapshot(), "../".repeat(depth), assetVersion);
        return Reply.html(
                status,
                Templates.render(
                        "error",
                        new ErrorPage(status, message),
                        frame,
                        backend.clock().instant()));
    }

    private Route page(String path, String template, BiFunction<Snapshot, Parameters, Object> content) {
        return Route.get(path, parameters -> {
            Snapshot snapshot = backend.watch().snapshot();
            return Reply.html(
                    200,
                    Templates.render(
                            template,
                            content.apply(snapshot, parameters),
                            new Frame(snapshot, "", assetVersion),
                            backend.clock().instant()));
        });
    }
}
