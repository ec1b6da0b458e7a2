package io.mvwatch.checks.check.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.compare.sampling.TotalledSlice;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says in figures how far the slices of a target were compared, and lists what was left out. */
public record SliceCoverage(ComparedTarget compared) {
    public Coverage coverage() {
        SliceTracker tracker = compared.tracker();
        List<CheckedSlice> known = tracker.comparable().stream()
                .flatMap(slice -> tracker.latest(slice).stream())
                .toList();
        boolean anyWhole = tracker.comparable().stream().anyMatch(Slice::isWhole);
        double comparable = 0;
        double detailed = 0;
        double totalled = 0;
        for (Slice slice : tracker.comparable()) {
            SliceReport.State state = state(slice);
            boolean counts = state != SliceReport.State.CANNOT_CHECK
                    && (slice.isRequired() || state == SliceReport.State.AGREES);
            if (counts || !anyWhole) {
                double share = state == SliceReport.State.CANNOT_CHECK
                        ? 0
                        : tracker.current(slice)
                                .map(each -> (double) each.settled() / each.steps())
                                .orElse(0.0);
                comparable += slice.sourceRows();
                detailed += slice.sourceRows() * share;
                totalled += slice.sourceRows()
                        * (tracker.currentTotals(slice).isPresent() || tracker.isComparedInDetail(slice) ? 1 : share);
            }
        }
        boolean onlyTotals =
                compared.plan().inputs().stream().anyMatch(input -> input.origin() instanceof ViewInput.Origin.Totals);
        return new Coverage(
                known.isEmpty()
                        ? Method.NONE
                        : known.stream().anyMatch(slice -> slice.outcome().method() == Method.SERVER)
                                ? Method.SERVER
                                : Method.REPLAY,
                comparable == 0 || onlyTotals ? 0 : detailed / comparable,
                comparable == 0 ? 0 : totalled / comparable,
                onlyTotals ? 0 : inSourceRows(detailed),
                detailed > 0
                        ? compared.now()
                        : known.stream()
                                .map(CheckedSlice::agreedAt)
                                .filter(Objects::nonNull)
                                .max(Comparator.naturalOrder())
                                .orElse(null),
                answered().map(this::report).toList(),
                Stream.of(compared.plan().leftOut(), rangesLeftOut(), compared.notes())
                        .flatMap(List::stream)
                        .toList());
    }

    SliceReport.State state(Slice slice) {
        SliceTracker tracker = compared.tracker();
        if (!slice.comparable()) {
            return SliceReport.State.CANNOT_CHECK;
        }
        if (compared.mismatch(slice, Retention.Meaning.FAULT).keys() > 0) {
            return SliceReport.State.DIFFERS;
        }
        CheckedSlice known = tracker.current(slice).orElse(null);
        if (known != null && known.outcome().unsettled() != null) {
            return SliceReport.State.UNSETTLED;
        }
        if (known != null && known.outcome().differsIn(DifferenceKind.ALL)) {
            long expired = known.outcome()
                    .counts()
                    .mismatch(Set.of(DifferenceKind.EXPIRED))
                    .keys();
            if (expired < known.outcome().counts().mismatch(DifferenceKind.ALL).keys()
                    || expired == known.outcome().counts().keys()) {
                return SliceReport.State.CANNOT_CHECK;
            }
        }
        if (tracker.isComparedInDetail(slice) && !tracker.isSuspect(slice)) {
            return SliceReport.State.AGREES;
        }
        return tracker.currentTotals(slice)
                .filter(totals -> !tracker.isSuspect(slice))
                .map(totals -> totals.differences().isEmpty()
                        ? SliceReport.State.TOTALS_AGREE
                        : SliceReport.State.CANNOT_CHECK)
                .orElse(SliceReport.State.NOT_CHECKED);
    }

    private Stream<Slice> answered() {
        return compared.tracker().slices().stream()
                .filter(slice -> compared.retention().ranges().stream()
                        .noneMatch(gap -> gap.isCovered() && gap.range().overlaps(slice.range())));
    }

    /** The rows of each slice are estimates, rounded one by one, so their sum is scaled to the true count. */
    private long inSourceRows(double estimated) {
        long all = compared.tracker().slices().stream()
                .mapToLong(Slice::sourceRows)
                .sum();
        return all == 0 ? 0 : Math.round(estimated / all * compared.ranges().sourceRows(Range.ALL));
    }

    private List<Omission> rangesLeftOut() {
        SliceTracker tracker = compared.tracker();
        TimeKey timeKey = compared.plan().timeKey();
        List<Omission> omissions = new ArrayList<>();
        for (RetentionRange gap : compared.retention().ranges()) {
            // A range that was compared in full and agreed has left nothing out.
            if (!gap.isCovered()
                    && answered()
                            .anyMatch(slice -> gap.range().overlaps(slice.range())
                                    && state(slice) == SliceReport.State.CANNOT_CHECK)) {
                omissions.add(new Omission(Omission.Kind.RANGE, describe(gap.range(), timeKey), gap.why()));
            }
        }
        if (compared.plan().comparison().keepsReplacedRows()) {
            omissions.add(new Omission(
                    Omission.Kind.RANGE,
                    "rows that only the target has",
                    "its source replaces rows, and a view keeps their earlier versions"));
        }
        long expired = tracker.comparable().stream()
                .flatMap(slice -> tracker.current(slice).stream())
                .mapToLong(known -> known.outcome()
                        .counts()
                        .mismatch(Set.of(DifferenceKind.EXPIRED))
                        .keys())
                .sum();
        if (expired > 0) {
            omissions.add(new Omission(
                    Omission.Kind.RANGE,
                    Figures.count(expired, "key"),
                    "the TTL of " + compared.plan().target().name() + " may have removed rows"));
        }
        tracker.comparable().stream()
                .filter(slice -> state(slice) == SliceReport.State.UNSETTLED)
                .collect(groupingBy(
                        slice -> requireNonNull(tracker.latest(slice)
                                        .orElseThrow()
                                        .outcome()
                                        .unsettled())
                                .why(),
                        TreeMap::new,
                        Collectors.toList()))
                .forEach((why, slices) -> omissions.add(new Omission(
                        Omission.Kind.RANGE,
                        timeKey == null
                                ? "all history"
                                : Figures.count(slices.size(), "time range") + " from "
                                        + timeKey.describe(slices.get(0).range().from()),
                        why)));
        return omissions.stream().distinct().toList();
    }

    private static String describe(Range range, @Nullable TimeKey timeKey) {
        if (timeKey == null || range.equals(Range.ALL)) {
            return "some of history";
        }
        return range.from() == Long.MIN_VALUE
                ? "before " + timeKey.describe(range.to() + timeKey.resolution() - 1)
                : "from " + timeKey.describe(range.from());
    }

    private SliceReport report(Slice slice) {
        SliceTracker tracker = compared.tracker();
        TimeKey timeKey = compared.plan().timeKey();
        TimeRange range = timeKey == null
                ? null
                : timeKey.range(
                        slice.range().from(),
                        Math.min(
                                slice.range().to(),
                                slice.occupied().to() - 1 + Math.max(timeKey.step(), tracker.width())));
        SliceReport.State state = state(slice);
        Optional<TotalledSlice> totals = tracker.currentTotals(slice)
                .filter(unused -> !tracker.isComparedInDetail(slice) && state != SliceReport.State.DIFFERS);
        if (totals.isPresent()) {
            return new SliceReport(
                    range,
                    state,
                    slice.sourceRows(),
                    totals.get().expectedRows(),
                    totals.get().actualRows(),
                    totals.get().checkedAt(),
                    List.of());
        }
        Optional<CheckedSlice> known = tracker.latest(slice);
        ComparisonCounts counts = known.map(each -> each.outcome().counts()).orElse(ComparisonCounts.EMPTY);
        return new SliceReport(
                range,
                state,
                slice.sourceRows(),
                counts.expectedRows(),
                counts.actualRows(),
                known.map(CheckedSlice::checkedAt).orElse(null),
                compared.mismatch(slice, Retention.Meaning.FAULT).columns());
    }
}
