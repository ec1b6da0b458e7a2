package io.mvwatch.alerting;

import static io.mvwatch.alerting.schema.Tables.OUTBOX;

import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Channel;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Observation;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.alerting.watch.WatchSettings;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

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

    /** Enough rounds for a resolution to be announced. */
    public void quietRounds(ViewReport... views) {
        IntStream.range(0, 4).forEach(round -> round(views));
    }

    /** The messages that wait for delivery, each change as its event or resolution and its finding's id. */
    public List<String> announced() {
        return store.read(sql -> sql.selectFrom(OUTBOX).orderBy(OUTBOX.ID).fetch(OUTBOX.BODY)).stream()
                .flatMap(body -> ((Notice.Findings) Json.read(body, Notice.class)).changes().stream())
                .map(change -> (change.resolution() == null
                                ? change.event().label()
                                : change.resolution().label()) + " " + change.findingId())
                .toList();
    }

    /** A receiver to which nothing is delivered. */
    public static Receiver idleReceiver() {
        return new Receiver("team", new Channel.Slack(new Secret("unused")), Severity.WARNING, Map.of(), null);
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
                .page(new FindingHistory.Filter(null, null, null, null, null, null, List.of(), Ranges.ALL), 0, 100)
                .items();
    }

    public WatchSettings settings(String server) {
        return new WatchSettings(
                List.of(server),
                Duration.ofMinutes(1),
                Duration.ofMinutes(2),
                view -> policies.getOrDefault(view, ViewPolicy.NONE));
    }

    @Override
    public void close() {
        store.close();
    }

    private void open() {
        store = Store.open(directory);
        outbox = new Outbox(store, receivers);
        watch = new Watch(store, outbox, settings(SERVER), clock);
    }
}
