package io.mvwatch.checks.verdict;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.Mismatch;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.slice.CheckedSlice;
import io.mvwatch.checks.slice.Cut;
import io.mvwatch.checks.slice.History;
import io.mvwatch.checks.slice.Ledger;
import io.mvwatch.checks.slice.Mutation;
import io.mvwatch.checks.slice.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Sorts the slices that differ by what is wrong with them. */
record Faults(Ledger ledger, boolean countsRows) {
    List<Fault> find() {
        Map<Cut, Outcome> differing = new LinkedHashMap<>();
        ledger.comparable()
                .forEach(cut -> ledger.latest(cut)
                        .filter(CheckedSlice::differs)
                        .ifPresent(slice -> differing.put(cut, slice.outcome())));
        if (differing.isEmpty()) {
            return List.of();
        }
        Fault all = new Fault(FindingCode.VALUE_MISMATCH, differing);
        if (isShift(all.mismatch())) {
            return List.of(all);
        }
        Map<FindingCode, Map<Cut, Outcome>> byCode = new EnumMap<>(FindingCode.class);
        for (List<Cut> run : runs(differing)) {
            FindingCode code = kind(requireNonNull(differing.get(run.get(0))));
            Map<Cut, Outcome> slices = byCode.computeIfAbsent(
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
    boolean holdsViewChange(Cut cut) {
        Axis axis = ledger.history().plan().axis();
        return axis != null
                && ledger.history().plan().feeds().stream()
                        .flatMapToLong(feed -> axis.positionOf(feed.view().changedAt()).stream())
                        .anyMatch(change -> cut.occupied().overlaps(new Range(change - axis.step(), change + 1)));
    }

    /** Whether a slice is the oldest that was compared and that should have keys. */
    boolean opensHistory(Cut cut) {
        return ledger.comparable().stream()
                .filter(each -> each.trust() == Trust.EXACT || each.equals(cut))
                .filter(each -> ledger.latest(each)
                        .map(slice -> slice.outcome().tally().keys() > 0)
                        .orElse(each.targetRows() > 0))
                .findFirst()
                .filter(cut::equals)
                .isPresent();
    }

    private FindingCode kind(Outcome outcome) {
        Mismatch mismatch = outcome.tally().mismatch();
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
        History history = ledger.history();
        return history.sources().stream()
                .flatMap(source -> history.mutationsOf(source.table()).stream())
                .anyMatch(Mutation::updates);
    }

    /** Slices of one kind with no slice between them that is known to agree. */
    private List<List<Cut>> runs(Map<Cut, Outcome> differing) {
        List<List<Cut>> runs = new ArrayList<>();
        FindingCode open = null;
        for (Cut cut : ledger.comparable()) {
            Outcome outcome = differing.get(cut);
            if (outcome != null) {
                if (kind(outcome) != open) {
                    runs.add(new ArrayList<>());
                }
                open = kind(outcome);
                runs.get(runs.size() - 1).add(cut);
            } else if (ledger.latest(cut)
                    .filter(slice -> slice.outcome().isConclusive()
                            && slice.outcome().tally().keys() > 0)
                    .isPresent()) {
                open = null;
            }
        }
        return runs;
    }

    private boolean isPopulateGap(List<Cut> run, Map<Cut, Outcome> differing) {
        History history = ledger.history();
        Cut first = run.get(0);
        Mismatch mismatch = requireNonNull(differing.get(first)).tally().mismatch();
        boolean olderParts = IntStream.range(0, history.sources().size())
                .anyMatch(feed -> mismatch.involves(feed)
                        && history.sources()
                                .get(feed)
                                .hasPartFrom(
                                        history.plan().feeds().get(feed).view().changedAt()));
        if (history.plan().axis() == null) {
            return olderParts
                    && history.mutationsOf(history.plan().target()).stream().noneMatch(Mutation::deletes);
        }
        boolean fromTheStart = opensHistory(first)
                && (first.targetRows() == 0
                        || (olderParts && mismatch.first() <= first.occupied().from())
                        || mismatch.absent()
                                == requireNonNull(differing.get(first)).tally().keys());
        return fromTheStart || (olderParts && run.stream().anyMatch(this::holdsViewChange));
    }
}
