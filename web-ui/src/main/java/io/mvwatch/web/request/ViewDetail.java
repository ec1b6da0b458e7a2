package io.mvwatch.web.request;

import io.mvwatch.alerting.drift.DefinitionChange;
import io.mvwatch.alerting.drift.DefinitionHistory;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Store;
import java.util.List;

/** All that is known of one view. Changes and refreshes come newest first. */
public record ViewDetail(WatchedView view, List<DefinitionChange> changes, List<RefreshLog.Refresh> refreshes) {
    private static final int REFRESHES = 48;

    public static ViewDetail of(WatchedView view, Store store) {
        return new ViewDetail(
                view,
                new DefinitionHistory(store, view.id().server()).of(view.report()),
                new RefreshLog(store).latest(view.id(), REFRESHES));
    }
}
