package io.mvwatch.alerting.watch;

import com.google.common.collect.Comparators;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what receivers hear of one server's findings, and when. */
final class Announcer {
    /** How long a finding must stay away before receivers hear that it has resolved. */
    private record QuietTime(int rounds, Duration longest) {
        Duration at(Duration interval) {
            return Comparators.min(interval.multipliedBy(rounds), longest);
        }
    }

    private static final QuietTime USUAL = new QuietTime(3, Duration.ofMinutes(5));
    private static final QuietTime FLAPPING = new QuietTime(20, Duration.ofMinutes(30));
    /** A fault flaps if it comes back within this time of having been announced as resolved. */
    private static final Duration FLAP_WINDOW = Duration.ofHours(1);

    /** All differences in the data of a view count as one fault. */
    private record Fault(ViewId view, FindingCode code) {
        static Fault of(TrackedFinding tracked) {
            FindingCode code = tracked.finding().code();
            return new Fault(tracked.view(), code.isDataDifference() ? FindingCode.VALUE_MISMATCH : code);
        }
    }

    private record Batch(List<Notice.Change> changes, Instant at) {}

    private final Incidents incidents;
    private final Outbox outbox;
    private final Map<Fault, Instant> lastResolved = new HashMap<>();
    private final Set<Integer> flapping = new HashSet<>();
    private final List<Batch> unsaved = new ArrayList<>();

    Announcer(Incidents incidents, Outbox outbox) {
        this.incidents = incidents;
        this.outbox = outbox;
    }

    /** A finding that opened under a silence is announced when the silence ends. */
    void announce(WatchSettings settings, List<Silence> silences, Instant now) {
        lastResolved.values().removeIf(time -> time.plus(FLAP_WINDOW).isBefore(now));
        Map<ViewId, List<TrackedFinding>> announced = new HashMap<>();
        List<Notice.Change> changes = new ArrayList<>();
        incidents.all().stream()
                .filter(tracked -> tracked.isOpen() && tracked.notified() != null)
                .forEach(tracked -> announced
                        .computeIfAbsent(tracked.view(), view -> new ArrayList<>())
                        .add(tracked));
        for (TrackedFinding tracked : incidents.all()) {
            TrackedFinding.End end = tracked.end();
            List<TrackedFinding> others = announced.computeIfAbsent(tracked.view(), view -> new ArrayList<>());
            if (end != null) {
                finish(tracked, end, settings, now).ifPresent(changes::add);
            } else if (isNews(tracked, others)
                    && silences.stream().noneMatch(silence -> silence.covers(tracked, now))) {
                changes.add(tell(tracked, settings));
                others.add(tracked);
            }
        }
        if (!changes.isEmpty()) {
            unsaved.add(new Batch(changes, now));
        }
    }

    /** Call {@link #markSaved} once the transaction has committed. */
    void save() {
        unsaved.forEach(batch -> outbox.announce(batch.changes(), batch.at()));
    }

    void markSaved() {
        unsaved.clear();
    }

    /** Another code on ranges that are known to differ is another side of the same fault. The same code is elsewhere: on another node, say. */
    private static boolean isNews(TrackedFinding tracked, List<TrackedFinding> announced) {
        Severity severity = tracked.finding().severity();
        if (tracked.notified() != null) {
            return severity.compareTo(tracked.notified().severity()) < 0;
        }
        return announced.stream()
                .noneMatch(other -> other.finding().severity().compareTo(severity) <= 0
                        && other.finding().code() != tracked.finding().code()
                        && !other.differing().expired()
                        && tracked.differing().isWithin(other.differing()));
    }

    private Notice.Change tell(TrackedFinding tracked, WatchSettings settings) {
        Severity severity = tracked.finding().severity();
        Map<String, String> labels = labels(tracked, settings);
        if (lastResolved.containsKey(Fault.of(tracked))) {
            flapping.add(tracked.id());
        }
        incidents.put(tracked.with(new TrackedFinding.Notified(severity, labels)));
        return Notice.Change.of(
                tracked.notified() == null ? Notice.Event.OPENED : Notice.Event.WORSENED, tracked, severity, labels);
    }

    private Optional<Notice.Change> finish(
            TrackedFinding tracked, TrackedFinding.End end, WatchSettings settings, Instant now) {
        if (end.resolution() == Resolution.FIXED) {
            QuietTime quiet = flapping.contains(tracked.id()) ? FLAPPING : USUAL;
            if (now.isBefore(end.at().plus(quiet.at(settings.interval())))) {
                return Optional.empty();
            }
            lastResolved.put(Fault.of(tracked), now);
        }
        flapping.remove(tracked.id());
        incidents.finish(tracked, end);
        return Optional.ofNullable(tracked.notified())
                .map(told ->
                        Notice.Change.of(Notice.Event.RESOLVED, tracked, told.severity(), labels(tracked, settings)));
    }

    /** Whoever heard of a finding hears of its end, although the view's labels may have changed since. */
    private static Map<String, String> labels(TrackedFinding tracked, WatchSettings settings) {
        return Optional.ofNullable(tracked.notified())
                .map(TrackedFinding.Notified::labels)
                .orElseGet(() -> settings.policies().apply(tracked.view()).labels());
    }
}
