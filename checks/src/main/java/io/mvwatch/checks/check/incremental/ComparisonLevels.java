package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.ReasonCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * The plans by which a target can be compared with tables further up, where its own source has forgotten rows that a
 * higher table still holds.
 */
public final class ComparisonLevels {
    private static final int MOST_LEVELS = 8;
    private static final int MOST_SIBLINGS = 4;

    /** One plan, with where its tables hold rows and where they are complete. */
    public record Level(TableRanges ranges, Retention retention) {
        public AuditPlan plan() {
            return ranges.plan();
        }
    }

    private ComparisonLevels() {}

    /**
     * The direct comparison first. Each further one covers only the ranges that the sources of the one before lack.
     *
     * @param sound whether a view's rows can be expected to follow its query
     */
    public static List<Level> of(
            AuditPlan direct,
            NodeAccess node,
            Planner planner,
            ComparisonOptions options,
            Predicate<MaterializedView> sound) {
        if (direct.inputs().get(0).origin() instanceof ViewInput.Origin.Totals) {
            // Two views that were detached together agree with each other, so one sibling is no proof.
            return planner.planSiblings(direct.inputs().get(0).view()).stream()
                    .limit(MOST_SIBLINGS)
                    .map(plan -> node.ranges(plan, options.budget()))
                    .map(ranges -> new Level(ranges, node.retention(ranges).ofInserts(options.since())))
                    .toList();
        }
        List<Level> levels = new ArrayList<>();
        Optional<AuditPlan> next = Optional.of(direct);
        long end = Long.MAX_VALUE;
        while (next.isPresent() && levels.size() < MOST_LEVELS) {
            TableRanges ranges = node.ranges(next.get(), options.budget());
            Retention retention = node.retention(ranges).ofInserts(options.since());
            levels.add(new Level(
                    ranges,
                    end == Long.MAX_VALUE
                            ? retention
                            : retention.with(List.of(RetentionRange.covered(new Range(end, Long.MAX_VALUE))))));
            OptionalLong forgotten = retention.ranges().stream()
                    .filter(gap -> gap.side() != RetentionRange.Side.TARGET
                            && !gap.state().isSkipped()
                            && gap.code() == ReasonCode.RETENTION)
                    .mapToLong(gap -> gap.range().to())
                    .max();
            end = Math.min(end, forgotten.orElse(Long.MIN_VALUE));
            next = forgotten.isEmpty()
                    ? Optional.empty()
                    : planner.planUpstream(next.get())
                            .filter(plan -> plan.inputs().stream()
                                    .flatMap(input -> input.path().stream())
                                    .allMatch(sound));
        }
        return levels;
    }
}
