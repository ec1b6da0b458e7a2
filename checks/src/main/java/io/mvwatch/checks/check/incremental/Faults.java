package io.mvwatch.checks.check.incremental;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Mutation;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.compare.sampling.TableRanges;
import io.mvwatch.checks.finding.FindingCode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Sorts the slices that differ by what is wrong with them. */
record Faults(SliceTracker tracker, boolean countsRows) {
    List<Fault> find() {
        Map<Slice, Outcome> differing = new LinkedHashMap<>();
        tracker.comparable()
                .forEach(cut -> tracker.latest(cut)
                        .filter(CheckedSlice::differs)
                        .ifPresent(slice -> differing.put(cut, slice.outcome())));
        if (differing.isEmpty()) {
            return List.of();
        }
        Fault all = new Fault(FindingCode.VALUE_MISMATCH, differing);
        if (isShift(all.mismatch())) {
            return List.of(all);
        }
        Map<FindingCode, Map<Slice, Outcome>> byCode = new EnumMap<>(FindingCode.class);
        for (List<Slice> run : runs(differing)) {
            FindingCode code = kind(requireNonNull(differing.get(run.get(0))));
            Map<Slice, Outcome> slices = byCode.computeIfAbsent(
                    code == FindingCode.MISSING_ROWS && isPopulateGap(run, differing) ? FindingCode.POPULATE_GAP : code,
                    unused -> new LinkedHashMap<>());
            run.forEach(cut -> slices.put(cut, differing.get(cut)));
        }
        return byCode.entrySet().stream()
                .map(entry -> new Fault(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** No row is lost or added: they are counted under other keys. */
    boolean isShift(Mismatch mismatch) {
        return countsRows && mismatch.missingRows() > 0 && mismatch.missingRows() == mismatch.surplusRows();
    }

    /** Whether a slice may hold the time at which one of the views was made. */
    boolean holdsViewChange(Slice cut) {
        TimeKey timeKey = tracker.history().plan().timeKey();
        return timeKey != null
                && tracker.history().plan().inputs().stream()
                        .flatMapToLong(input -> timeKey.positionOf(input.view().changedAt()).stream())
                        .anyMatch(change -> cut.occupied().overlaps(new Range(change - timeKey.step(), change + 1)));
    }

    /** Whether a slice is the oldest that was compared and that should have keys. */
    boolean opensHistory(Slice cut) {
        return tracker.comparable().stream()
                .filter(each -> each.mode() == ComparisonMode.EXACT || each.equals(cut))
                .filter(each -> tracker.latest(each)
                        .map(slice -> slice.outcome().counts().keys() > 0)
                        .orElse(each.targetRows() > 0))
                .findFirst()
                .filter(cut::equals)
                .isPresent();
    }

    private FindingCode kind(Outcome outcome) {
        Mismatch mismatch = outcome.counts().mismatch();
        long balance =
                countsRows ? mismatch.missingRows() - mismatch.surplusRows() : mismatch.absent() - mismatch.orphans();
        if (!countsRows
                && balance == 0
                && !sourceWasUpdated()
                && (mismatch.lacking() == 0 || mismatch.exceeding() == 0)) {
            balance = mismatch.lacking() - mismatch.exceeding();
        }
        return balance > 0
                ? FindingCode.MISSING_ROWS
                : balance < 0 ? FindingCode.SURPLUS_ROWS : FindingCode.VALUE_MISMATCH;
    }

    private boolean sourceWasUpdated() {
        TableRanges history = tracker.history();
        return history.sources().stream()
                .flatMap(source -> history.mutationsOf(source.table()).stream())
                .anyMatch(Mutation::updates);
    }

    /** Slices of one kind with no slice between them that is known to agree. */
    private List<List<Slice>> runs(Map<Slice, Outcome> differing) {
        List<List<Slice>> runs = new ArrayList<>();
        FindingCode open = null;
        for (Slice cut : tracker.comparable()) {
            Outcome outcome = differing.get(cut);
            if (outcome != null) {
                if (kind(outcome) != open) {
                    runs.add(new ArrayList<>());
                }
                open = kind(outcome);
                runs.get(runs.size() - 1).add(cut);
            } else if (tracker.latest(cut)
                    .filter(slice -> slice.outcome().isConclusive()
                            && slice.outcome().counts().keys() > 0)
                    .isPresent()) {
                open = null;
            }
        }
        return runs;
    }

    private boolean isPopulateGap(List<Slice> run, Map<Slice, Outcome> differing) {
        TableRanges history = tracker.history();
        Slice first = run.get(0);
        Mismatch mismatch = requireNonNull(differing.get(first)).counts().mismatch();
        boolean olderParts = IntStream.range(0, history.sources().size())
                .anyMatch(input -> mismatch.involves(input)
                        && history.sources()
                                .get(input)
                                .hasPartFrom(history.plan()
                                        .inputs()
                                        .get(input)
                                        .view()
                                        .changedAt()));
        if (history.plan().timeKey() == null) {
            return olderParts
                    && history.mutationsOf(history.plan().target()).stream().noneMatch(Mutation::deletes);
        }
        boolean fromTheStart = opensHistory(first)
                && (first.targetRows() == 0
                        || (olderParts && mismatch.first() <= first.occupied().from())
                        || mismatch.absent()
                                == requireNonNull(differing.get(first)).counts().keys());
        return fromTheStart || (olderParts && run.stream().anyMatch(this::holdsViewChange));
    }
}
