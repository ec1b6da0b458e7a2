package io.mvwatch.web.page;

import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Selections;
import java.util.List;

/** The list of views, and the values that its filters offer. */
public record OverviewPage(Listing<WatchedView> listing, StatusCounts counts, List<String> databases, boolean waiting) {
    private static final int VIEWS_PER_PAGE = 100;

    static OverviewPage of(Snapshot snapshot, Parameters parameters) {
        return new OverviewPage(
                new Listing<>(
                        Page.of(
                                Selections.views(snapshot, parameters),
                                parameters.offset(),
                                parameters.limit(VIEWS_PER_PAGE)),
                        parameters),
                snapshot.counts(),
                snapshot.views().stream()
                        .map(view -> view.id().database())
                        .distinct()
                        .sorted()
                        .toList(),
                snapshot.servers().stream().noneMatch(ServerState::reachable));
    }
}
