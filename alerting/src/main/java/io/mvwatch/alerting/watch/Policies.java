package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.Silences;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the configuration, the silences and the stored acceptances together say of the views. */
final class Policies {
    private static final Logger LOG = LoggerFactory.getLogger(Policies.class);

    private final Silences silences;
    private final Acceptances acceptances;
    private WatchSettings settings;
    private List<Acceptances.Entry> accepted;

    Policies(Store store, WatchSettings settings) {
        this.silences = new Silences(store);
        this.acceptances = new Acceptances(store);
        this.settings = settings;
        this.accepted = acceptances.all();
    }

    WatchSettings settings() {
        return settings;
    }

    void follow(WatchSettings newSettings) {
        settings = newSettings;
    }

    Silences silences() {
        return silences;
    }

    List<Acceptances.Entry> accepted() {
        return accepted;
    }

    ViewPolicy of(ViewId view) {
        ViewPolicy configured = settings.policies().apply(view);
        Stream<Acceptance> stored =
                accepted.stream().filter(entry -> entry.view().equals(view)).map(Acceptances.Entry::difference);
        return new ViewPolicy(
                configured.labels(),
                configured.ignored(),
                Stream.concat(configured.accepted().stream(), stored).toList(),
                configured.since());
    }

    Acceptances.Entry accept(TrackedFinding tracked, Acceptance acceptance, Instant now) {
        Acceptances.Entry entry = acceptances.add(tracked, acceptance, now);
        accepted = acceptances.all();
        return entry;
    }

    void remove(Acceptances.Entry entry) {
        acceptances.remove(entry);
        accepted = acceptances.all();
    }

    /** An acceptance that outlived its difference would hide the next one in that range. */
    void removeRepaired(String server, List<ViewReport> views) {
        for (Acceptances.Entry entry : accepted) {
            if (views.stream()
                    .anyMatch(view -> ViewId.of(server, view).equals(entry.view())
                            && entry.difference().isRepaired(view))) {
                remove(entry);
                LOG.info("Acceptance {} has ended, since its range agrees again", entry.id());
            }
        }
    }
}
