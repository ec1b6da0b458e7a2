package io.mvwatch.checks.compare.run;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.Omission;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * What is known of one target after a comparison.
 *
 * @param scope the slices that the comparison answers for
 * @param notes the ways of comparing that could not be kept to
 */
public record ComparedTarget(
        ComparisonQuery query,
        SliceTracker tracker,
        Retention retention,
        Predicate<Slice> scope,
        List<Omission> notes,
        SliceCheckpoint checkpoint,
        Instant now) {
    public AuditPlan plan() {
        return query.plan();
    }

    public TableRanges ranges() {
        return tracker.ranges();
    }

    /** The keys of a slice that are known to differ with this meaning. */
    public Mismatch mismatch(Slice slice, Retention.Meaning meaning) {
        return tracker.latest(slice)
                .map(known -> known.outcome()
                        .counts()
                        .mismatch(retention.kinds(slice.range(), meaning).stream()
                                .filter(kind -> meaning == Retention.Meaning.EXPECTED
                                        || known.examined().contains(kind))
                                .collect(toSet())))
                .orElse(Mismatch.NONE);
    }
}
