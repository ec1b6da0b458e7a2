package io.mvwatch.repair.plan;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.recheck.PendingWrites;
import io.mvwatch.repair.rows.Difference;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is done to one target: first its replacements, then its additions.
 *
 * @param table the table that stores the target's rows
 * @param hasReaders whether an INSERT into it would fire views
 */
public record TableRepair(
        AuditPlan plan,
        TableInfo table,
        boolean hasReaders,
        PendingWrites pendingWrites,
        double tolerance,
        List<Step> replacements,
        List<Step> additions) {
    public Difference difference() {
        return new Difference(plan);
    }

    public Stream<Step> steps() {
        return Stream.concat(replacements.stream(), additions.stream());
    }

    /** The table and those that its rows are computed from. */
    public List<TableInfo> tables() {
        return Stream.concat(plan.inputs().stream().map(ViewInput::source), Stream.of(table))
                .distinct()
                .toList();
    }

    /** The keys of a step for people to read. */
    public String describe(Step step) {
        TimeKey timeKey = plan.timeKey();
        List<Range> ranges = step.selection().ranges();
        long from = ranges.get(0).from();
        long to = ranges.get(ranges.size() - 1).to();
        HashBucket bucket = step.selection().bucket();
        String share = bucket.of() == 1 ? "" : ", part " + (bucket.index() + 1) + " of " + bucket.of();
        if (timeKey == null || (from == Long.MIN_VALUE && to == Long.MAX_VALUE)) {
            return "all keys" + share;
        }
        if (from == Long.MIN_VALUE || to == Long.MAX_VALUE) {
            return "keys "
                    + (from == Long.MIN_VALUE ? "before " + timeKey.describe(to) : "from " + timeKey.describe(from))
                    + share;
        }
        return (ranges.size() == 1 ? "keys " : ranges.size() + " ranges of keys ")
                + timeKey.describe(from, to - 1)
                + share;
    }
}
