package io.mvwatch.checks.check.data;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.recheck.Outcome;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.SliceReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says what the comparison of a target established. It is verified only if every step below finds its evidence. */
public final class SliceAssurance {
    /** What was learnt of a slice that keeps changing counts for this long. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private final ComparedTarget compared;
    private final SliceTracker tracker;
    private final SliceCoverage slices;
    private final Coverage coverage;
    private final List<Slice> scope;

    public SliceAssurance(ComparedTarget compared) {
        this.compared = compared;
        tracker = compared.tracker();
        slices = new SliceCoverage(compared);
        coverage = slices.coverage();
        scope = tracker.comparable().stream().filter(compared.scope()).toList();
    }

    public Coverage coverage() {
        return coverage;
    }

    public Assurance of(MaterializedView view) {
        return emptySource(view)
                .or(() -> Optional.ofNullable(compared.plan().unverifiable())
                        .map(why -> Assurance.Inconclusive.of(ReasonCode.NOT_REPEATABLE, why)))
                .or(this::unexplained)
                .or(this::notAllTotalled)
                .or(this::noSampleAgrees)
                .<Assurance>map(doubt -> doubt.withCoverage(coverage))
                .orElse(new Assurance.Verified(coverage));
    }

    /** A difference that was seen, and neither confirmed as a fault nor shown to be none. */
    public Optional<Assurance.Inconclusive> unexplained() {
        return disagreement().or(this::excusedDifference).or(this::unsettled);
    }

    /** Whether all that stands in the way is what the sources have forgotten, which a table further up may still hold. */
    public boolean lacksOnlySourceRows() {
        return compared.plan().unverifiable() == null
                && disagreement().or(this::unsettled).or(this::notAllTotalled).isEmpty()
                && doubts().allMatch(doubt -> doubt.filter(
                                gap -> gap.side() == RetentionRange.Side.SOURCE && gap.code() == ReasonCode.RETENTION)
                        .isPresent());
    }

    /** Whether there was nothing to compare. */
    public boolean isVacuous() {
        return unexplained().or(this::notAllTotalled).isEmpty()
                && noSampleAgrees().isPresent();
    }

    private Optional<Assurance.Inconclusive> emptySource(MaterializedView view) {
        List<TableRange> sources = compared.plan().inputsOf(view).stream()
                .map(compared.ranges().sources()::get)
                .toList();
        return sources.stream().anyMatch(source -> source.rows() > 0)
                ? Optional.empty()
                : Optional.of(Assurance.Inconclusive.of(
                        ReasonCode.NO_ROWS,
                        "its source " + sources.get(0).table().name() + " holds no rows to compare"));
    }

    private Optional<Assurance.Inconclusive> disagreement() {
        return scope.stream()
                .filter(slice -> slices.state(slice) != SliceReport.State.DIFFERS
                        && tracker.current(slice)
                                .filter(known -> known.outcome().secondOpinion() == Outcome.SecondOpinion.DISAGREES)
                                .isPresent())
                .findFirst()
                .map(slice -> Assurance.Inconclusive.of(
                        ReasonCode.METHODS_DISAGREE,
                        "the reference engine finds a difference" + when(slice)
                                + " and the server finds none, so one of them has a bug"));
    }

    private Optional<Assurance.Inconclusive> excusedDifference() {
        return doubts().findFirst()
                .map(
                        doubt -> doubt.map(gap -> Assurance.Inconclusive.of(
                                        gap.code(),
                                        "the target differs from the source, but that proves nothing: " + gap.why()))
                                .map(found -> found.code() == ReasonCode.RETENTION
                                                && compared.plan().timeKey() == null
                                        ? found.withNextStep(
                                                "Add a date to the target's key, so that the days which both tables still hold can be compared.")
                                        : found)
                                .orElse(
                                        Assurance.Inconclusive.of(
                                                        ReasonCode.NOT_REPEATABLE,
                                                        compared.plan().target().name()
                                                                + " keeps rows that are not the source's newest, and has no version to tell whether later ones were lost")
                                                .withNextStep(
                                                        "Give the target's ReplacingMergeTree a version column that the view takes from the source.")));
    }

    /** For each difference in doubt, the range that excuses it; a row that may be stale has none. */
    private Stream<Optional<RetentionRange>> doubts() {
        return scope.stream()
                .flatMap(slice -> tracker.latest(slice).stream()
                        .flatMap(known -> compared.retention().kinds(slice.range(), Retention.Meaning.DOUBT).stream()
                                .sorted()
                                .filter(kind -> known.examined().contains(kind)
                                        && known.outcome().differsIn(Set.of(kind))))
                        .map(kind -> compared.retention().excuse(slice.range(), kind)));
    }

    private Optional<Assurance.Inconclusive> unsettled() {
        return scope.stream()
                .flatMap(slice -> tracker
                        .current(slice)
                        .map(known -> known.outcome().unsettled())
                        .stream()
                        .filter(unsettled -> !unsettled.withinArrivals())
                        .map(unsettled -> Assurance.Inconclusive.of(
                                ReasonCode.UNSETTLED, "the target differs" + when(slice) + ", but " + unsettled.why())))
                .findFirst();
    }

    private Optional<Assurance.Inconclusive> notAllTotalled() {
        boolean all = scope.stream()
                .filter(Slice::isRequired)
                .allMatch(slice -> !tracker.isSuspect(slice)
                        && (tracker.isComparedInDetail(slice)
                                || tracker.currentTotals(slice).isPresent()
                                || tracker.lastReadWhole(slice)
                                        .filter(this::isRecent)
                                        .isPresent()));
        return all
                ? Optional.empty()
                : Optional.of(Assurance.Inconclusive.of(
                                ReasonCode.LIMIT,
                                scope.stream().anyMatch(tracker::isSuspect)
                                        ? "some totals differ, and the time ran out before they were compared key by key"
                                        : "the time ran out when the totals of " + Figures.percent(coverage.totalled())
                                                + " of its history were compared")
                        .withNextStep("Raise --totals-time or audit.totals-time, or audit with --full."));
    }

    private Optional<Assurance.Inconclusive> noSampleAgrees() {
        boolean sampled = scope.stream()
                .anyMatch(slice -> slices.state(slice) == SliceReport.State.DIFFERS
                        || tracker.current(slice)
                                .filter(known -> known.outcome().unsettled() == null
                                        && known.agreedAt() != null
                                        && slices.state(slice) != SliceReport.State.CANNOT_CHECK)
                                .isPresent()
                        || tracker.latest(slice)
                                .map(CheckedSlice::agreedAt)
                                .filter(this::isRecent)
                                .filter(unused -> slices.state(slice) != SliceReport.State.CANNOT_CHECK)
                                .isPresent());
        if (sampled) {
            return Optional.empty();
        }
        if (scope.stream().anyMatch(slice -> slices.state(slice) == SliceReport.State.UNSETTLED)) {
            return Optional.of(
                    Assurance.Inconclusive.of(
                                    ReasonCode.UNSETTLED, "source and target did not settle: its rows kept changing")
                            .withNextStep(
                                    "Audit again when fewer rows arrive, or add a date to the target's key, so that old keys stand still."));
        }
        if (scope.stream()
                .anyMatch(slice -> slice.isRequired() && slices.state(slice) == SliceReport.State.TOTALS_AGREE)) {
            return Optional.of(Assurance.Inconclusive.of(
                            ReasonCode.LIMIT, "the totals agree, but the sample held none of its rows")
                    .withNextStep("Audit with a larger --budget, or with --full."));
        }
        return Optional.of(compared.retention().ranges().stream()
                .filter(gap -> tracker.slices().stream()
                        .anyMatch(slice -> gap.range().overlaps(slice.range())
                                && slices.state(slice) == SliceReport.State.CANNOT_CHECK))
                .max(Comparator.comparingLong(gap -> gap.range().to()))
                .map(gap -> Assurance.Inconclusive.of(
                                ReasonCode.RETENTION, "no range is left that both sides can know: " + gap.why())
                        .withNextStep(
                                "Keep the rows of both tables for longer than one value of the target's time key."))
                .orElse(Assurance.Inconclusive.of(
                        ReasonCode.NO_ROWS, "no row of its source is meant to be in the target yet")));
    }

    private boolean isRecent(Instant time) {
        return time.plus(MEMORY).isAfter(compared.now());
    }

    private String when(Slice slice) {
        TimeKey timeKey = compared.plan().timeKey();
        return timeKey == null
                ? ""
                : " "
                        + timeKey.describe(
                                        slice.occupied().from(),
                                        slice.occupied().to() - 1)
                                .replaceFirst("^of ", "on ");
    }
}
