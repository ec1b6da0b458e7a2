package io.mvwatch.web.page;

import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Selections;
import java.util.List;

/** The list of views. */
public record OverviewPage(Listing<WatchedView> listing, StatusCounts counts, boolean waiting) {
    private static final int VIEWS_PER_PAGE = 100;

    static OverviewPage of(Snapshot snapshot, Parameters parameters) {
        List<WatchedView> views = Selections.views(snapshot, parameters);
        return new OverviewPage(
                Listing.of(parameters, VIEWS_PER_PAGE, (offset, limit) -> Page.of(views, offset, limit)),
                snapshot.counts(),
                snapshot.servers().stream().noneMatch(ServerState::reachable));
    }
}
