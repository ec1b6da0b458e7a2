package io.mvwatch.checks.compare.retention;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.RetentionRange.Side;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Finds the ranges in which a target has been rid of rows on purpose, or may have been. */
final class TargetRetention {
    private final TimedTable target;
    private final TableName name;
    private final TableRanges ranges;
    private final List<RetentionRange> found = new ArrayList<>();

    TargetRetention(TimedTable target, TableRanges ranges) {
        this.target = target;
        this.name = target.table().name();
        this.ranges = ranges;
    }

    /** Only what the target's TTL explains. */
    List<RetentionRange> expired() {
        for (TtlRule rule : target.table().expiries()) {
            boolean deletes = rule.action() instanceof TtlRule.Delete;
            if (!(deletes && !ranges.plan().expiries().isEmpty()) && !target.nothingExpired(rule)) {
                Side side = deletes ? Side.TARGET : Side.BOTH;
                String why = "the TTL of " + name + " may have " + (deletes ? "removed" : "rolled up") + " rows";
                OptionalLong end = target.boundary(boundaries -> boundaries.ofTtl(rule.expiry()));
                found.add(
                        end.isPresent()
                                ? RetentionRange.incomplete(target.beforeMoving(end.getAsLong()), side, why)
                                : RetentionRange.unknown(Range.ALL, side, ReasonCode.RETENTION, why));
            }
        }
        return found;
    }

    List<RetentionRange> find() {
        expired();
        for (Cutoff cutoff : target.deletedHistory()) {
            target.boundary(boundaries -> boundaries.ofCutoff(cutoff))
                    .ifPresent(end -> found.add(
                            unknown(end, "the oldest rows of " + name + " were deleted, perhaps on purpose")));
        }
        if (target.hadOtherTtl() && target.timeKey() != null) {
            target.rows()
                    .first()
                    .ifPresent(
                            first -> found.add(unknown(first, "an earlier TTL of " + name + " may have removed rows")));
        }
        if (target.isPartitionedByKey()) {
            target.rows().firstUnbroken().stream()
                    .filter(this::followsDroppedPartitions)
                    .forEach(end -> found.add(
                            unknown(end, "the oldest partitions of " + name + " were dropped, perhaps on purpose")));
        }
        return found;
    }

    /** A gap that a missing backfill leaves ends when the view was made. One that retention leaves ends with a partition. */
    private boolean followsDroppedPartitions(long first) {
        TimeKey timeKey = requireNonNull(target.timeKey());
        OptionalLong before = ranges.sources().stream()
                .flatMapToLong(source -> source.lastBefore(first - timeKey.resolution() + 1).stream())
                .max();
        boolean dropped = target.table().isReplicated()
                ? ranges.plan().inputs().stream()
                        .allMatch(input -> timeKey.positionOf(input.view().changedAt()).stream()
                                .allMatch(changed -> Math.abs(changed - first) > timeKey.step() + TimeSteps.DAY))
                : target.history().lostPartsBefore(target.rows().partitionAt(first));
        return dropped
                && before.isPresent()
                && target.boundary(boundaries -> OptionalLong.of(
                                        boundaries.inDifferentPartitions(
                                                        Math.floorDiv(before.getAsLong(), timeKey.resolution())
                                                                * timeKey.resolution(),
                                                        first)
                                                ? 1
                                                : 0))
                                .orElse(0)
                        == 1;
    }

    private static RetentionRange unknown(long end, String why) {
        return RetentionRange.unknown(Range.before(end), Side.TARGET, ReasonCode.RETENTION, why);
    }
}
