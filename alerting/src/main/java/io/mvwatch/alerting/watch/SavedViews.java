package io.mvwatch.alerting.watch;

import static java.util.stream.Collectors.toMap;

import io.mvwatch.alerting.history.LastViews;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Saves the views of one server when they change in a way that would show after a restart. */
final class SavedViews {
    private static final Duration SAVE_UNCHANGED_EVERY = Duration.ofMinutes(30);

    private final String server;
    private final LastViews lastViews;
    private Map<ViewId, ViewReport> saved = Map.of();
    private Instant savedAllAt = Instant.EPOCH;

    SavedViews(String server, Store store) {
        this.server = server;
        this.lastViews = new LastViews(store);
    }

    List<ViewReport> restore() {
        List<ViewReport> views = lastViews.all(server);
        saved = byId(views);
        return views;
    }

    /** Call {@link #markSaved} once the transaction has committed. Findings have a table of their own. */
    void save(List<ViewReport> views, Instant now) {
        Map<ViewId, ViewReport> current = byId(views);
        current.forEach((id, view) -> {
            ViewReport last = saved.get(id);
            if (isDue(now)
                    || last == null
                    || last.status() != view.status()
                    || !last.pipeline().equals(view.pipeline())) {
                lastViews.put(server, view.withFindings(List.of()));
            }
        });
        saved.keySet().stream().filter(id -> !current.containsKey(id)).forEach(lastViews::remove);
    }

    void markSaved(List<ViewReport> views, Instant now) {
        saved = byId(views);
        savedAllAt = isDue(now) ? now : savedAllAt;
    }

    private boolean isDue(Instant now) {
        return now.isAfter(savedAllAt.plus(SAVE_UNCHANGED_EVERY));
    }

    private Map<ViewId, ViewReport> byId(List<ViewReport> views) {
        return views.stream().collect(toMap(view -> ViewId.of(server, view), view -> view, (first, second) -> first));
    }
}
