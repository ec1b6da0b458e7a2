package io.mvwatch.web.page;

import static java.util.Comparator.comparing;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.web.request.ViewDetail;
import java.util.List;

/** One view's page. */
public record ViewPage(ViewDetail detail, SliceChart slices, Page<TrackedFinding> past) {
    private static final int PAST_FINDINGS = 10;

    static ViewPage of(WatchedView view, Store store) {
        return new ViewPage(
                ViewDetail.of(view, store),
                new SliceChart(view.report().verification().slices()),
                new FindingHistory(store)
                        .page(new FindingHistory.Filter(false, view.id(), null, null), 0, PAST_FINDINGS));
    }

    /** Oldest first, as a timeline reads. */
    public List<RefreshLog.Refresh> timeline() {
        return detail.refreshes().stream()
                .sorted(comparing(RefreshLog.Refresh::attemptedAt))
                .toList();
    }
}
