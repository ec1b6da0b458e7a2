package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.difference.AcceptedDifferences;
import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Sets one observation against the incidents of its server: which open, go on, stand unchecked or end. */
final class Reconciliation {
    private static final Set<FindingCode> FROM_DEFINITIONS = EnumSet.of(
            FindingCode.UNMERGEABLE_AGGREGATE,
            FindingCode.KEY_MISMATCH,
            FindingCode.BLOCK_DEPENDENT,
            FindingCode.SCHEMA_DRIFT,
            FindingCode.BROKEN_VIEW,
            FindingCode.DUPLICATE_VIEW,
            FindingCode.STALE_JOIN);

    private record Seen(Finding finding, DifferingRanges differing) {
        static Seen of(Finding finding, ViewReport view) {
            return new Seen(
                    finding, DifferingRanges.of(finding, view.verification().slices()));
        }
    }

    private final Incidents incidents;
    private final Observation observation;
    private final Instant now;
    private final Set<Integer> missedBefore;
    private final Set<Integer> missed = new HashSet<>();
    private final Set<Integer> confirmed = new HashSet<>();

    /** {@code missedBefore} is what {@link #missed} gave in the round before. */
    Reconciliation(Incidents incidents, Observation observation, Set<Integer> missedBefore, Instant now) {
        this.incidents = incidents;
        this.observation = observation;
        this.missedBefore = missedBefore;
        this.now = now;
    }

    /** The ids of the findings that this observation shows to be true. */
    Set<Integer> confirmed() {
        return confirmed;
    }

    /** The ids of the findings whose absence one failed query could explain. */
    Set<Integer> missed() {
        return missed;
    }

    /** Ends the findings of a view that the observation lacks, unless a node that may have it did not answer. */
    void viewGone(List<TrackedFinding> known) {
        if (observation.deadNodes().isEmpty()) {
            known.stream()
                    .filter(this::missedTwice)
                    .forEach(tracked -> incidents.close(tracked, Resolution.UNWATCHED, now));
        }
    }

    void view(ViewId id, ViewReport view, List<TrackedFinding> known, ViewPolicy policy) {
        List<Seen> unclaimed = new ArrayList<>();
        for (Finding finding :
                new AcceptedDifferences(policy.accepted()).applyTo(view).findings()) {
            if (!policy.ignored().contains(finding.code())
                    && unclaimed.stream().noneMatch(other -> isSameKind(other.finding(), finding))) {
                unclaimed.add(Seen.of(finding, view));
            }
        }
        List<TrackedFinding> rechecked = known.stream()
                .filter(tracked -> !observation.isOnDeadNode(tracked.finding()))
                .map(tracked -> tracked.rechecked(view))
                .toList();
        // Receivers know the announced incidents by their ids, so those have the first claim.
        for (boolean announced : List.of(true, false)) {
            List<TrackedFinding> waiting = new ArrayList<>(rechecked);
            waiting.removeIf(tracked -> (tracked.notified() != null) != announced);
            waiting.removeIf(tracked -> claim(tracked, unclaimed, view, seen -> isSameFinding(tracked, seen)));
            waiting.removeIf(tracked -> claim(tracked, unclaimed, view, seen -> isSameDamage(tracked, seen)));
            waiting.stream().filter(TrackedFinding::isOpen).forEach(tracked -> unseen(tracked, view, policy));
        }
        unclaimed.forEach(seen -> confirm(incidents.open(id, seen.finding(), seen.differing(), now), view));
    }

    private boolean claim(TrackedFinding tracked, List<Seen> unclaimed, ViewReport view, Predicate<Seen> matches) {
        Optional<Seen> match = unclaimed.stream().filter(matches).findFirst();
        match.ifPresent(seen -> {
            unclaimed.remove(seen);
            boolean milder =
                    seen.finding().severity().compareTo(tracked.finding().severity()) > 0;
            if (tracked.isOpen() && milder && seen.differing().isEmpty() && !isDisproved(tracked, view)) {
                incidents.put(tracked);
            } else {
                boolean remembered = !DifferingRanges.isCurrent(view.verification())
                        && seen.finding().equals(tracked.finding())
                        && !tracked.differing().isEmpty();
                TrackedFinding again = tracked.seenAs(
                        seen.finding(),
                        remembered ? tracked.differing() : tracked.differing().plus(seen.differing()));
                incidents.put(again);
                confirm(again, view);
            }
        });
        return match.isPresent();
    }

    private void unseen(TrackedFinding tracked, ViewReport view, ViewPolicy policy) {
        incidents.put(tracked);
        resolution(tracked, view, policy).ifPresent(resolution -> incidents.close(tracked, resolution, now));
    }

    private Optional<Resolution> resolution(TrackedFinding tracked, ViewReport view, ViewPolicy policy) {
        if (policy.ignores(tracked)) {
            return Optional.of(Resolution.IGNORED);
        }
        if (tracked.differing().isEmpty()) {
            return isDisproved(tracked, view) ? Optional.of(Resolution.FIXED) : Optional.empty();
        }
        AcceptedDifferences accepted = new AcceptedDifferences(policy.accepted());
        if (accepted.covers(tracked.finding(), tracked.differing(), view)) {
            return Optional.of(Resolution.ACCEPTED);
        }
        DifferingRanges reported = view.findings().stream()
                .map(finding -> Seen.of(finding, view).differing())
                .reduce(DifferingRanges.NONE, DifferingRanges::plus);
        return !tracked.differing().expired() && tracked.differing().isWithin(reported)
                ? Optional.of(Resolution.SUPERSEDED)
                : Optional.empty();
    }

    /** A difference that an earlier audit found is not confirmed by being remembered. */
    private void confirm(TrackedFinding tracked, ViewReport view) {
        if (!tracked.finding().code().isDataDifference() || DifferingRanges.isCurrent(view.verification())) {
            confirmed.add(tracked.id());
        }
    }

    /** One that has expired stays as it is, and a difference elsewhere is news. */
    private static boolean isSameFinding(TrackedFinding tracked, Seen seen) {
        return isSameKind(tracked.finding(), seen.finding())
                && (!tracked.differing().expired() || tracked.differing().overlaps(seen.differing()));
    }

    private static boolean isSameDamage(TrackedFinding tracked, Seen seen) {
        return tracked.differing().overlaps(seen.differing());
    }

    private static boolean isSameKind(Finding one, Finding other) {
        return one.code() == other.code() && one.subject().equals(other.subject());
    }

    private boolean isDisproved(TrackedFinding tracked, ViewReport view) {
        FindingCode code = tracked.finding().code();
        boolean mayBeUndescribed =
                FROM_DEFINITIONS.contains(code) && view.verification().reason() != null;
        return tracked.differing().isEmpty()
                && observation.lookedFor(code, view)
                && (!mayBeUndescribed || missedTwice(tracked));
    }

    private boolean missedTwice(TrackedFinding tracked) {
        missed.add(tracked.id());
        return missedBefore.contains(tracked.id());
    }
}
