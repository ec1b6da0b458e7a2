package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.Silences;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Decides which findings receivers hear of. One that opened under a silence is announced when the silence ends. */
final class Announcer {
    private final FindingHistory history;
    private final Silences silences;
    private final Outbox outbox;
    private final Function<ViewId, ViewPolicy> policies;

    Announcer(Store store, Outbox outbox, Function<ViewId, ViewPolicy> policies) {
        this.history = new FindingHistory(store);
        this.silences = new Silences(store);
        this.outbox = outbox;
        this.policies = policies;
    }

    void announce(String server, List<TrackedFinding> resolved, Instant now) {
        List<Silence> active = silences.active(now);
        List<Notice.Change> changes = new ArrayList<>();
        for (TrackedFinding tracked : history.open(server)) {
            Finding finding = tracked.finding();
            boolean isNews = tracked.notified() == null || finding.severity().compareTo(tracked.notified()) < 0;
            if (isNews && active.stream().noneMatch(silence -> silence.covers(tracked.view(), finding.code(), now))) {
                changes.add(change(
                        tracked.notified() == null ? Notice.Event.OPENED : Notice.Event.WORSENED,
                        tracked,
                        finding.severity()));
                history.markNotified(tracked);
            }
        }
        for (TrackedFinding tracked : resolved) {
            if (tracked.notified() != null) {
                changes.add(change(Notice.Event.RESOLVED, tracked, tracked.notified()));
            }
        }
        outbox.announce(changes, now);
    }

    private Notice.Change change(Notice.Event event, TrackedFinding tracked, Severity severity) {
        return Notice.Change.of(
                event, tracked, severity, policies.apply(tracked.view()).labels());
    }
}
