package io.mvwatch.web.page;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.ViewId;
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
                Route.get("/view", this::view),
                page(
                        "/findings",
                        "findings",
                        (snapshot, parameters) -> Listing.of(
                                parameters,
                                ROWS_PER_PAGE,
                                (offset, limit) -> Selections.findings(backend, parameters, offset, limit))),
                page(
                        "/reports",
                        "reports",
                        (snapshot, parameters) -> Listing.of(parameters, ROWS_PER_PAGE, backend.reports()::page)),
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

    /** Old messages link to views that have since been dropped. */
    private Reply view(Parameters parameters) {
        Snapshot snapshot = backend.watch().snapshot();
        ViewId id = parameters.viewId(snapshot);
        if (snapshot.view(id).isEmpty()
                && new FindingHistory(backend.store())
                                .page(FindingHistory.Filter.of(id, null), 0, 1)
                                .total()
                        > 0) {
            return Reply.html(302, "").with("Location", Frame.history(id));
        }
        return render("view", ViewPage.of(parameters.view(snapshot), snapshot, backend.store()), snapshot);
    }

    private Route page(String path, String template, BiFunction<Snapshot, Parameters, Object> content) {
        return Route.get(path, parameters -> {
            Snapshot snapshot = backend.watch().snapshot();
            return render(template, content.apply(snapshot, parameters), snapshot);
        });
    }

    private Reply render(String template, Object content, Snapshot snapshot) {
        return Reply.html(
                200,
                Templates.render(
                        template,
                        content,
                        new Frame(snapshot, "", assetVersion),
                        backend.clock().instant()));
    }
}
