package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;

/** A slice that is too large for one look, as smaller ranges and, where time cannot be cut finer, shares of the keys. */
public record ChunkLayout(Slice cut, int ranges, int shares) {
    private static final int MOST = 1 << 14;
    private static final int FEWEST_KEYS_PER_SHARE = 4;

    /** No step should have more than the given rows in the source, or in the target. */
    public static ChunkLayout of(Slice cut, AuditPlan plan, long sourceLimit, long targetLimit) {
        double wanted = Math.min(
                MOST,
                Math.ceil(Math.max((double) cut.sourceRows() / sourceLimit, (double) cut.targetRows() / targetLimit)));
        TimeKey timeKey = plan.timeKey();
        double values = timeKey == null
                ? 1
                : Math.ceil(((double) cut.occupied().to() - cut.occupied().from()) / timeKey.step());
        int ranges = (int) Math.max(1, Math.min(wanted, values));
        double keys = plan.comparison() instanceof Comparison.Rows ? cut.rows() : cut.targetRows();
        double shares = plan.sourceKeys().isEmpty()
                ? 1
                : Math.min(Math.ceil(wanted / ranges), keys / ranges / FEWEST_KEYS_PER_SHARE);
        return new ChunkLayout(cut, ranges, (int) Math.max(1, shares));
    }

    public int count() {
        return ranges * shares;
    }

    public Chunk chunk(int step) {
        int index = step / shares;
        return new Chunk(
                cut,
                step,
                new Range(bound(index), bound(index + 1)),
                new HashBucket(step % shares, shares),
                cut.sourceRows() / count(),
                cut.targetRows() / count(),
                cut.rows() / ranges);
    }

    private long bound(int index) {
        if (index == 0 || index == ranges) {
            return index == 0 ? cut.range().from() : cut.range().to();
        }
        return cut.occupied().from()
                + (cut.occupied().to() / ranges - cut.occupied().from() / ranges) * index;
    }
}
