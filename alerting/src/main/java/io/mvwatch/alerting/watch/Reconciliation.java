package io.mvwatch.alerting.watch;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mvwatch.alerting.drift.Drift;
import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Sets one observation against the open findings of its server: which opened, changed, stand unchecked or resolved. */
final class Reconciliation {
    private static final Set<FindingCode> FROM_DEFINITIONS = EnumSet.of(
            FindingCode.UNMERGEABLE_AGGREGATE,
            FindingCode.KEY_MISMATCH,
            FindingCode.BLOCK_DEPENDENT,
            FindingCode.SCHEMA_DRIFT,
            FindingCode.BROKEN_VIEW,
            FindingCode.DUPLICATE_VIEW,
            FindingCode.STALE_JOIN);

    private final String server;
    private final Observation observation;
    private final Function<ViewId, ViewPolicy> policies;
    private final Instant now;
    private final Set<Integer> missedBefore;
    private final Set<Integer> missed = new HashSet<>();
    private final Map<TrackedFinding.Identity, Finding> opened = new LinkedHashMap<>();
    private final Map<TrackedFinding, Finding> changed = new LinkedHashMap<>();
    private final List<TrackedFinding> resolved = new ArrayList<>();
    private final List<WatchedView> views = new ArrayList<>();

    /** {@code missedBefore} is what {@link #missed} gave in the round before. */
    Reconciliation(
            String server,
            Observation observation,
            Drift drift,
            List<TrackedFinding> open,
            Set<Integer> missedBefore,
            Function<ViewId, ViewPolicy> policies,
            Instant now) {
        this.missedBefore = missedBefore;
        this.server = server;
        this.observation = observation;
        this.policies = policies;
        this.now = now;
        Map<ViewId, List<TrackedFinding>> openByView =
                open.stream().collect(groupingBy(TrackedFinding::view, LinkedHashMap::new, toList()));
        for (ViewReport view : observation.report().views()) {
            reconcile(drift.applyTo(view), requireNonNullElse(openByView.remove(ViewId.of(server, view)), List.of()));
        }
        // What is left belongs to views that were dropped or excluded, unless a node that has them did not answer.
        if (observation.deadNodes().isEmpty()) {
            openByView.values().stream()
                    .flatMap(List::stream)
                    .filter(this::missedTwice)
                    .forEach(resolved::add);
        }
    }

    List<WatchedView> views() {
        return views;
    }

    List<TrackedFinding> resolved() {
        return resolved;
    }

    /** The ids of the findings whose absence one failed query could explain. */
    Set<Integer> missed() {
        return missed;
    }

    void saveTo(FindingHistory history) {
        opened.forEach((identity, finding) -> history.add(identity.view(), finding, now));
        changed.forEach(history::update);
        resolved.forEach(tracked -> history.resolve(tracked, now));
    }

    private void reconcile(ViewReport view, List<TrackedFinding> open) {
        ViewId id = ViewId.of(server, view);
        ViewPolicy policy = policies.apply(id);
        Map<TrackedFinding.Identity, Finding> seen = new LinkedHashMap<>();
        for (Finding finding : view.findings()) {
            if (!policy.ignored().contains(finding.code())) {
                seen.putIfAbsent(TrackedFinding.Identity.of(id, finding), finding);
            }
        }
        List<OpenFinding> findings = new ArrayList<>();
        for (TrackedFinding tracked : open) {
            Finding last = tracked.finding();
            Finding current = seen.remove(tracked.identity());
            boolean milder = current == null || current.severity().compareTo(last.severity()) > 0;
            if (milder && !policy.ignored().contains(last.code()) && !isDisproved(tracked, view)) {
                findings.add(new OpenFinding(last, tracked.since(), true));
            } else if (current == null) {
                resolved.add(tracked);
            } else {
                findings.add(new OpenFinding(current, tracked.since(), false));
                if (!current.equals(last)) {
                    changed.put(tracked, current);
                }
            }
        }
        opened.putAll(seen);
        seen.values().forEach(finding -> findings.add(new OpenFinding(finding, now, false)));
        views.add(WatchedView.of(id, view, findings, policy.labels()));
    }

    private boolean isDisproved(TrackedFinding tracked, ViewReport view) {
        boolean mayBeUndescribed = FROM_DEFINITIONS.contains(tracked.finding().code())
                && view.verification().reason() != null;
        return observation.lookedFor(tracked.finding(), view) && (!mayBeUndescribed || missedTwice(tracked));
    }

    private boolean missedTwice(TrackedFinding tracked) {
        missed.add(tracked.id());
        return missedBefore.contains(tracked.id());
    }
}
