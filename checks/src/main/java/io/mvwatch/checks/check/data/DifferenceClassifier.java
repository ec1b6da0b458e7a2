package io.mvwatch.checks.check.data;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.finding.FindingCode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Sorts the slices that differ by what is observed in them: rows missing, rows in surplus, or other values. */
record DifferenceClassifier(ComparedTarget compared) {
    List<DifferingSlices> classify() {
        Map<Slice, Mismatch> differing = new LinkedHashMap<>();
        compared.tracker()
                .comparable()
                .forEach(slice -> differing.put(slice, compared.mismatch(slice, Retention.Meaning.FAULT)));
        differing.values().removeIf(mismatch -> mismatch.keys() == 0);
        if (differing.isEmpty()) {
            return List.of();
        }
        DifferingSlices all = new DifferingSlices(FindingCode.VALUE_MISMATCH, differing);
        if (isShift(all.mismatch())
                && differing.entrySet().stream()
                        .noneMatch(slice -> slice.getValue().absent() > 0
                                && slice.getValue().absent() == expectedKeys(slice.getKey())
                                && slice.getValue().orphans() == 0)) {
            return List.of(all);
        }
        Map<FindingCode, DifferingSlices> byCode = new EnumMap<>(FindingCode.class);
        for (DifferingSlices run : runs(differing)) {
            DifferingSlices named = run.code() == FindingCode.MISSING_ROWS && isPopulateGap(run)
                    ? new DifferingSlices(FindingCode.POPULATE_GAP, run.slices())
                    : run;
            byCode.merge(named.code(), named, DifferingSlices::plus);
        }
        return List.copyOf(byCode.values());
    }

    /** Whether no row is lost or added: they are counted under other keys. */
    boolean isShift(Mismatch mismatch) {
        return addsUp() && mismatch.lacking() > 0 && mismatch.exceeding() > 0 && mismatch.balance() == 0;
    }

    /** Whether the target keeps a figure by which its keys can be set off against each other. */
    boolean addsUp() {
        return compared.query().countsRows()
                || (compared.plan().comparison() instanceof Comparison.Groups groups
                        && groups.monotonicValue().filter(Measure::isAdditive).isPresent());
    }

    /** Whether no older slice has rows in the target, or is known to have keys in the source. */
    boolean opensHistory(Slice slice) {
        return compared.tracker().comparable().stream()
                .filter(each -> each.equals(slice)
                        || each.targetRows() > 0
                        || (each.isWhole()
                                && compared.tracker()
                                        .latest(each)
                                        .filter(known ->
                                                known.outcome().counts().keys() > 0)
                                        .isPresent()))
                .findFirst()
                .filter(slice::equals)
                .isPresent();
    }

    long expectedKeys(Slice slice) {
        return compared.tracker().latest(slice).orElseThrow().outcome().counts().keys();
    }

    private FindingCode observed(Mismatch mismatch) {
        double balance = mismatch.absent() - mismatch.orphans();
        if (compared.query().countsRows()) {
            balance = mismatch.missingRows() - mismatch.surplusRows();
            // Keys that are absent, with none in their place, are a loss whatever is counted twice beside them.
            balance = balance < 0 && mismatch.absent() > 0 && mismatch.orphans() == 0 ? 1 : balance;
        } else if (balance == 0 && sourceWasUpdated()) {
            return FindingCode.VALUE_MISMATCH;
        } else if (addsUp()
                || (balance == 0 && mismatch.lacking() + mismatch.exceeding() == 0 && isOnlyInSums(mismatch))) {
            balance = mismatch.balance();
        } else if (balance == 0 && (mismatch.lacking() == 0 || mismatch.exceeding() == 0)) {
            balance = mismatch.lacking() - mismatch.exceeding();
        }
        return balance > 0
                ? FindingCode.MISSING_ROWS
                : balance < 0 ? FindingCode.SURPLUS_ROWS : FindingCode.VALUE_MISMATCH;
    }

    /** Whether the target has nothing but signed sums to go by, and some of them differ. */
    private boolean isOnlyInSums(Mismatch mismatch) {
        return compared.plan().comparison() instanceof Comparison.Groups groups
                && groups.monotonicValue().isEmpty()
                && groups.measures().stream()
                        .anyMatch(measure -> measure.isAdditive()
                                && mismatch.columns().contains(measure.column().name()));
    }

    private boolean sourceWasUpdated() {
        return IntStream.range(0, compared.plan().inputs().size())
                .anyMatch(input -> compared.ranges().sources().get(input).history().mutations().stream()
                        .anyMatch(mutation -> mutation.updates(
                                compared.plan().inputs().get(input).analysis().sourceColumns())));
    }

    /** Slices of one kind with no slice between them that is known to agree. */
    private List<DifferingSlices> runs(Map<Slice, Mismatch> differing) {
        List<DifferingSlices> runs = new ArrayList<>();
        FindingCode open = null;
        for (Slice slice : compared.tracker().comparable()) {
            Mismatch mismatch = differing.get(slice);
            if (mismatch != null) {
                if (observed(mismatch) != open) {
                    runs.add(new DifferingSlices(observed(mismatch), new LinkedHashMap<>()));
                }
                open = observed(mismatch);
                runs.get(runs.size() - 1).slices().put(slice, mismatch);
            } else if (compared.tracker()
                            .latest(slice)
                            .filter(known -> known.agreedAt() != null)
                            .isPresent()
                    || compared.tracker()
                            .latestTotals(slice)
                            .filter(totals -> totals.differences().isEmpty() && slice.targetRows() > 0)
                            .isPresent()) {
                open = null;
            }
        }
        return runs;
    }

    private boolean isPopulateGap(DifferingSlices run) {
        TableRanges ranges = compared.ranges();
        List<ViewInput> inputs = compared.plan().inputs();
        Slice first = run.first();
        Mismatch mismatch = requireNonNull(run.slices().get(first));
        if (inputs.stream()
                .anyMatch(input -> input.view().refreshable() || input.origin() instanceof ViewInput.Origin.Totals)) {
            return false;
        }
        double olderShare = IntStream.range(0, inputs.size())
                .filter(mismatch::involves)
                .mapToDouble(this::shareOfOlderPart)
                .filter(share -> share > 0)
                .min()
                .orElse(0);
        // Half, since the view's filter need not take as much of that part as of the others.
        boolean lacksOlderPart = olderShare > 0 && missingShare(run) >= 0.5 * olderShare;
        boolean deleted = ranges.target().history().mutations().stream()
                .anyMatch(mutation -> mutation.deletedRows().isPresent());
        TimeKey timeKey = compared.plan().timeKey();
        if (timeKey == null) {
            return lacksOlderPart
                    && !deleted
                    && ranges.sources().stream()
                            .noneMatch(source -> source.history().lostParts());
        }
        boolean fromTheStart = opensHistory(first)
                && !deleted
                && (first.targetRows() == 0
                        || (lacksOlderPart
                                && mismatch.first() <= first.occupied().from())
                        || mismatch.absent() == expectedKeys(first));
        boolean aroundCreation = inputs.stream()
                .flatMapToLong(input -> timeKey.positionOf(input.view().changedAt()).stream())
                .anyMatch(change -> run.slices().values().stream()
                        .anyMatch(keys -> keys.first() <= change && change - timeKey.step() <= keys.last()));
        return fromTheStart || (olderShare > 0 && aroundCreation);
    }

    /** The share of an input's source rows that lies in its first part from before the view; 0 if it has none. */
    private double shareOfOlderPart(int index) {
        ViewInput input = compared.plan().inputs().get(index);
        TableRange source = compared.ranges().sources().get(index);
        // A replica dates its parts and views by when it got them, not by when they were made.
        return input.source().isReplicated()
                ? 0
                : source.history().firstRowsBy(input.view().changedAt()).orElse(0) / (double) source.rows();
    }

    /** What is missing, as a share of what the first of these slices should hold. */
    private double missingShare(DifferingSlices run) {
        ComparisonCounts all =
                compared.tracker().latest(run.first()).orElseThrow().outcome().counts();
        return compared.query().countsRows()
                ? (double) run.mismatch().missingRows() / all.expectedRows()
                : (double) run.mismatch().lacking() / all.keys();
    }
}
