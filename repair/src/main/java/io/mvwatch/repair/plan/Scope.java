package io.mvwatch.repair.plan;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.compare.parts.RowVisibility;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.repair.rows.Source;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One plan of a target, with the ranges in which its rows may be added or replaced. */
record Scope(Obstacles obstacles, NodeAccess access, TableRanges ranges, Retention retention, double tolerance) {
    AuditPlan plan() {
        return ranges.plan();
    }

    /** Rows that a policy hides from this user would be added a second time. */
    void requireEveryRowVisible() {
        try {
            RowVisibility.require(access.connection(), ranges, access.lineage());
        } catch (CannotCompare hidden) {
            throw new CannotRepair(hidden.reason());
        }
    }

    /** The same plan, for a comparison that excuses nothing. */
    Scope withoutRetention() {
        return new Scope(obstacles, access, ranges, new Retention(List.of(), true), tolerance);
    }

    /** Whether a join or IN decides which rows pass, and may have decided otherwise when they were inserted. */
    boolean isFilteredByLookup() {
        return plan().inputs().stream()
                .anyMatch(input -> input.analysis().has(ViewAnalysis.Feature.FILTERED_BY_LOOKUP));
    }

    /** Without what is not to be compared, and what the target may have forgotten on purpose. */
    List<Range> addable(List<Range> wanted) {
        return Ranges.minus(
                wanted,
                gaps().filter(gap -> gap.side() != RetentionRange.Side.SOURCE || !retention.monotone())
                        .map(RetentionRange::range)
                        .toList());
    }

    /** Only where both sides are shown to be complete. */
    List<Range> replaceable(List<Range> wanted) {
        return Ranges.minus(wanted, gaps().map(RetentionRange::range).toList());
    }

    /** Why a range is not {@link #replaceable}. */
    Optional<String> gapIn(List<Range> wanted) {
        return gaps().filter(gap -> !gap.isCovered() && wanted.stream().anyMatch(gap.range()::overlaps))
                .map(RetentionRange::why)
                .findFirst();
    }

    /** Why nothing shows which rows the target lacks in a range. */
    Optional<String> doubtIn(List<Range> wanted) {
        // An empty source is one that the same repair is about to fill.
        return gaps().filter(gap -> !gap.state().isSkipped() && gap.side() != RetentionRange.Side.TARGET)
                .filter(gap -> ranges.sourceRows(Range.ALL) > 0)
                .filter(gap -> wanted.stream().anyMatch(gap.range()::overlaps))
                .map(RetentionRange::why)
                .findFirst();
    }

    /** Whether a mutation has changed values that the views read. */
    boolean sourceWasUpdated() {
        return IntStream.range(0, plan().inputs().size())
                .anyMatch(input -> ranges.sources().get(input).history().mutations().stream()
                        .anyMatch(mutation -> mutation.updates(
                                plan().inputs().get(input).analysis().sourceColumns())));
    }

    /** The keys of some ranges that differ in a way that no retention explains. */
    Mismatch compare(List<Range> some) {
        Comparer comparer = new Comparer(new ComparisonQuery(plan(), tolerance), access.server());
        Mismatch found = Mismatch.NONE;
        for (Step step : new Steps(access.connection(), ranges, RepairPlanner.STEP_ROWS, Change.NONE)
                .of(some, Source.COMPLETE)) {
            List<ComparisonCounts> counts = comparer.counts(step.selection());
            for (int index = 0; index < counts.size(); index++) {
                found = found.plus(counts.get(index)
                        .mismatch(retention.kinds(step.selection().ranges().get(index), Retention.Meaning.FAULT)));
            }
        }
        return found;
    }

    TableRepair repair(Change change, Change above, long stepRows) {
        Steps steps = new Steps(access.connection(), ranges, stepRows, above);
        boolean known = access.lineage().schema().showsEveryView() && !sourceWasUpdated();
        List<Range> complete = known ? replaceable(change.touched()) : change.replaced();
        return new TableRepair(
                plan(),
                obstacles.table(),
                obstacles.hasReaders(),
                access.pendingWrites(plan()),
                tolerance,
                steps.of(change.replaced(), Source.COMPLETE),
                Stream.concat(
                                steps.of(complete, Source.COMPLETE).stream(),
                                steps.of(Ranges.minus(change.touched(), complete), Source.INCOMPLETE).stream())
                        .toList());
    }

    private Stream<RetentionRange> gaps() {
        return retention.ranges().stream();
    }
}
