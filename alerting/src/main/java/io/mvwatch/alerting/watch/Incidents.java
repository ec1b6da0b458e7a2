package io.mvwatch.alerting.watch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Lines;
import io.mvwatch.checks.finding.Finding;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The findings of one server that are open or may reopen. They live in memory and are saved afterwards, so that a full
 * disk hides none and what happened meanwhile is stored once there is space.
 */
final class Incidents {
    private static final Logger LOG = LoggerFactory.getLogger(Incidents.class);

    private final FindingHistory history;
    private final IntSupplier ids;
    private final Map<Integer, TrackedFinding> current = new TreeMap<>();
    private final Map<Integer, TrackedFinding> unsaved = new TreeMap<>();

    Incidents(String server, FindingHistory history, IntSupplier ids) {
        this.history = history;
        this.ids = ids;
        history.unfinished(server).forEach(tracked -> current.put(tracked.id(), tracked));
    }

    /** Oldest first. */
    List<TrackedFinding> all() {
        return List.copyOf(current.values());
    }

    Map<ViewId, List<TrackedFinding>> byView() {
        return current.values().stream().collect(groupingBy(TrackedFinding::view, HashMap::new, toList()));
    }

    TrackedFinding open(ViewId view, Finding finding, DifferingRanges differing, Instant now) {
        TrackedFinding opened = TrackedFinding.opened(ids.getAsInt(), view, finding, differing, now);
        put(opened);
        return opened;
    }

    void close(TrackedFinding tracked, Resolution resolution, Instant now) {
        if (tracked.isOpen()) {
            put(tracked.with(new TrackedFinding.End(now, resolution, true)));
        }
    }

    /** From now on, the same fault would be a new finding. */
    void finish(TrackedFinding tracked, TrackedFinding.End end) {
        put(tracked.with(new TrackedFinding.End(end.at(), end.resolution(), false)));
        current.remove(tracked.id());
    }

    void put(TrackedFinding tracked) {
        TrackedFinding before = current.put(tracked.id(), tracked);
        if (!tracked.equals(before)) {
            unsaved.put(tracked.id(), tracked);
            change(before, tracked).ifPresent(change -> log(change, tracked));
        }
    }

    /** Call {@link #markSaved} once the transaction has committed. */
    void save() {
        unsaved.values().forEach(history::save);
    }

    void markSaved() {
        unsaved.clear();
    }

    private static Optional<String> change(@Nullable TrackedFinding before, TrackedFinding after) {
        if (before == null) {
            return Optional.of("opened");
        }
        if (before.isOpen() != after.isOpen()) {
            Resolution resolution = after.resolution();
            return Optional.of(resolution == null ? "reopened" : "closed as " + resolution.label());
        }
        if (after.differing().expired() && !before.differing().expired()) {
            return Optional.of("can no longer be checked, and stays until it is accepted");
        }
        boolean same = before.finding().code() == after.finding().code()
                && before.finding().severity() == after.finding().severity();
        return same ? Optional.empty() : Optional.of("changed");
    }

    private static void log(String change, TrackedFinding tracked) {
        Finding finding = tracked.finding();
        String line = "Finding %d %s: [%s] %s in %s on %s. %s"
                .formatted(
                        tracked.id(),
                        change,
                        finding.severity().label(),
                        finding.code().label(),
                        tracked.view().qualifiedName(),
                        tracked.view().server(),
                        finding.summary());
        LOG.info("{}", Lines.single(line));
    }
}
