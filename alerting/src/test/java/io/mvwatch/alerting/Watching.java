package io.mvwatch.alerting;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Observation;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.alerting.watch.WatchSettings;
import io.mvwatch.checks.finding.ViewReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A watch over one server, on a store of its own. */
public final class Watching implements AutoCloseable {
    public static final String SERVER = "main";
    public static final ViewId DAILY = new ViewId(SERVER, "shop", "daily_mv");

    public final ManualClock clock = new ManualClock();
    public final Map<ViewId, ViewPolicy> policies = new HashMap<>();
    public Store store;
    public Outbox outbox;
    public Watch watch;

    private final Path directory;
    private final List<Receiver> receivers;

    public Watching(Path directory, Receiver... receivers) {
        this.directory = directory;
        this.receivers = List.of(receivers);
        open();
    }

    public void restart() {
        store.close();
        open();
    }

    public void round(ViewReport... views) {
        round(new Observation(Reports.report(views), Map.of(), Set.of(), false));
    }

    public void round(Observation observation) {
        clock.advance(Duration.ofMinutes(1));
        watch.round(SERVER, observation, clock.instant());
    }

    public void blindRound() {
        clock.advance(Duration.ofMinutes(1));
        watch.blind(SERVER, "Connection refused", clock.instant());
    }

    public WatchedView daily() {
        return watch.snapshot().view(DAILY).orElseThrow();
    }

    public List<TrackedFinding> history() {
        return new FindingHistory(store)
                .page(new FindingHistory.Filter(null, null, null, null), 0, 100)
                .items();
    }

    @Override
    public void close() {
        store.close();
    }

    private void open() {
        store = Store.open(directory);
        outbox = new Outbox(store, receivers);
        WatchSettings settings = new WatchSettings(
                List.of(SERVER),
                Duration.ofMinutes(1),
                Duration.ofMinutes(2),
                view -> policies.getOrDefault(view, ViewPolicy.NONE));
        watch = new Watch(store, outbox, settings, clock);
    }
}
