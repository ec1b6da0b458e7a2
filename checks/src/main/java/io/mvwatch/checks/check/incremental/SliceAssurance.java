package io.mvwatch.checks.check.incremental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.RetentionRange;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.compare.sampling.TableRange;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how far the data of a target was compared, and what was left out. */
public record SliceAssurance(SliceTracker tracker, List<RetentionRange> zones, Instant now) {
    /** How the reason ends for a view whose source is empty. */
    public static final String NO_ROWS = " holds no rows to compare";

    /** A slice that keeps changing counts as verified for this long after it last stood still and agreed. */
    private static final Duration MEMORY = Duration.ofHours(1);

    /** {@code notes} are further omissions to list. */
    public Verification of(int input, List<Omission> notes) {
        List<CheckedSlice> known = tracker.comparable().stream()
                .flatMap(cut -> tracker.latest(cut).stream())
                .toList();
        boolean anyExact = tracker.comparable().stream().anyMatch(cut -> cut.mode() == ComparisonMode.EXACT);
        double comparable = 0;
        double compared = 0;
        for (Slice cut : tracker.comparable()) {
            Optional<CheckedSlice> slice = tracker.current(cut);
            if (!anyExact
                    || slice.filter(each -> each.outcome().state() == SliceReport.State.CANNOT_CHECK)
                            .isEmpty()) {
                comparable += cut.sourceRows();
                compared += cut.sourceRows()
                        * slice.map(each -> (double) each.conclusive() / each.steps())
                                .orElse(0.0);
            }
        }
        Method method = known.isEmpty()
                ? Method.NONE
                : known.stream().anyMatch(slice -> slice.outcome().method() == Method.SERVER)
                        ? Method.SERVER
                        : Method.REPLAY;
        String reason = reason(input, known);
        Instant verifiedAt = compared > 0 && reason == null
                ? now
                : known.stream()
                        .map(CheckedSlice::verifiedAt)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        return new Verification(
                method,
                reason,
                null,
                null,
                comparable == 0 ? 0 : compared / comparable,
                comparable == 0 ? 0 : compared / comparable,
                inSourceRows(compared),
                verifiedAt,
                tracker.cuts().stream().map(this::slice).toList(),
                Stream.of(tracker.history().plan().leftOut(), rangesLeftOut(known), notes)
                        .flatMap(List::stream)
                        .toList());
    }

    /** The rows of each slice are estimates, rounded one by one, so their sum is scaled to the true count. */
    private long inSourceRows(double estimated) {
        long all = tracker.cuts().stream().mapToLong(Slice::sourceRows).sum();
        return all == 0 ? 0 : Math.round(estimated / all * tracker.history().sourceRows(Range.ALL));
    }

    private @Nullable String reason(int input, List<CheckedSlice> known) {
        TableRange source = tracker.history().sources().get(input);
        if (source.rows() == 0) {
            return "its source " + source.table().name() + NO_ROWS;
        }
        boolean inconclusive =
                known.stream().anyMatch(slice -> slice.outcome().state() == SliceReport.State.CANNOT_CHECK);
        Optional<RetentionRange> inconclusiveReason = zones.stream()
                .filter(zone -> zone.isEverywhere() && zone.mode() == ComparisonMode.AGREEMENT_ONLY)
                .findFirst();
        // Expiry works from the oldest slice on. A difference after a slice that agrees is something else.
        boolean outOfOrder = known.stream()
                .map(slice -> slice.outcome().state())
                .dropWhile(state -> state != SliceReport.State.AGREES)
                .anyMatch(state -> state == SliceReport.State.CANNOT_CHECK);
        Optional<RetentionRange> excuse = inconclusiveReason
                .filter(zone -> inconclusive)
                .or(() -> zones.stream()
                        .filter(zone -> outOfOrder && zone.isEverywhere())
                        .findFirst());
        if (excuse.isPresent()) {
            return "the target differs from the source, but that proves nothing: "
                    + excuse.get().why();
        }
        if (tracker.comparable().stream()
                .anyMatch(cut -> source.rowsIn(cut.range()) > 0
                        && tracker.latest(cut).filter(this::verifies).isPresent())) {
            return null;
        }
        Optional<CheckedSlice> unsettled = known.stream()
                .filter(slice -> slice.outcome().state() == SliceReport.State.UNSETTLED)
                .findFirst();
        if (unsettled.isPresent()) {
            return "source and target did not settle: "
                    + unsettled.get().outcome().note();
        }
        return zones.isEmpty()
                        || (!inconclusive
                                && tracker.comparable().stream().anyMatch(cut -> source.rowsIn(cut.range()) > 0))
                ? "the sample held none of its rows; audit with a larger --budget, or with --full"
                : "no range is left that both sides can know: "
                        + zones.stream()
                                .max(Comparator.comparingLong(RetentionRange::end))
                                .orElseThrow()
                                .why();
    }

    private boolean verifies(CheckedSlice slice) {
        return slice.outcome().state() == SliceReport.State.UNSETTLED
                ? slice.verifiedAt() != null && slice.verifiedAt().plus(MEMORY).isAfter(now)
                : slice.conclusive() > 0
                        && (slice.conclusive() == slice.steps()
                                || slice.outcome().counts().keys() > 0);
    }

    private List<Omission> rangesLeftOut(List<CheckedSlice> known) {
        TimeKey timeKey = tracker.history().plan().timeKey();
        List<Omission> omissions = new ArrayList<>();
        for (RetentionRange zone : zones) {
            if (tracker.cuts().stream().anyMatch(cut -> cut.range().from() < zone.end())) {
                String effect = switch (zone.mode()) {
                    case MISSING_ONLY -> ", so only missing rows count there";
                    case SURPLUS_ONLY -> ", so only surplus rows count there";
                    case AGREEMENT_ONLY -> ", so no difference counts there";
                    case EXACT, NONE -> "";
                };
                omissions.add(new Omission(
                        Omission.Kind.RANGE,
                        timeKey == null || zone.isEverywhere()
                                ? "all history"
                                : "before " + timeKey.describe(zone.end()),
                        zone.why() + effect));
            }
        }
        Map<String, List<CheckedSlice>> noted = known.stream()
                .filter(slice -> slice.outcome().note() != null && !slice.differs())
                .collect(groupingBy(slice -> requireNonNull(slice.outcome().note()), TreeMap::new, toList()));
        noted.forEach((note, slices) -> omissions.add(new Omission(
                Omission.Kind.RANGE,
                timeKey == null
                        ? "all history"
                        : Figures.count(slices.size(), "slice") + " from "
                                + timeKey.describe(slices.get(0).range().from()),
                note)));
        return omissions;
    }

    private SliceReport slice(Slice cut) {
        TimeKey timeKey = tracker.history().plan().timeKey();
        TimeRange range = timeKey == null
                ? null
                : timeKey.range(
                        cut.range().from(),
                        Math.min(
                                cut.range().to(), cut.occupied().to() - 1 + Math.max(timeKey.step(), tracker.width())));
        Optional<CheckedSlice> checked = tracker.latest(cut);
        if (checked.isEmpty()) {
            return new SliceReport(
                    range,
                    cut.isComparable() ? SliceReport.State.NOT_CHECKED : SliceReport.State.CANNOT_CHECK,
                    cut.sourceRows(),
                    0,
                    0,
                    null,
                    List.of());
        }
        Outcome outcome = checked.get().outcome();
        boolean stale = tracker.current(cut).isEmpty() && !checked.get().differs();
        return new SliceReport(
                range,
                stale ? SliceReport.State.NOT_CHECKED : outcome.state(),
                cut.sourceRows(),
                outcome.counts().expectedRows(),
                outcome.counts().actualRows(),
                checked.get().checkedAt(),
                List.of());
    }
}
