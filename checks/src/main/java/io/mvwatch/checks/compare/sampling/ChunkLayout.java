package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;
import java.util.List;
import java.util.stream.IntStream;

/** A slice that is too large for one read, as smaller ranges and, where time cannot be cut finer, hash buckets of the keys. */
public record ChunkLayout(Slice slice, int ranges, int buckets) {
    private static final int MOST = 1 << 14;
    private static final int FEWEST_KEYS_PER_SHARE = 4;

    /** No step should have more than the given rows in the source, or in the target. */
    public static ChunkLayout of(Slice slice, AuditPlan plan, long sourceLimit, long targetLimit) {
        double wanted = Math.min(
                MOST,
                Math.ceil(Math.max(
                        (double) slice.sourceRows() / sourceLimit, (double) slice.targetRows() / targetLimit)));
        TimeKey timeKey = plan.timeKey();
        double values = timeKey == null
                ? 1
                : Math.ceil(((double) slice.occupied().to() - slice.occupied().from()) / timeKey.step());
        int ranges = (int) Math.max(1, Math.min(wanted, values));
        double keys = plan.comparison() instanceof Comparison.Rows ? slice.rows() : slice.targetRows();
        double buckets = plan.sourceKeys().isEmpty()
                ? 1
                : Math.min(Math.ceil(wanted / ranges), keys / ranges / FEWEST_KEYS_PER_SHARE);
        return new ChunkLayout(slice, ranges, (int) Math.max(1, buckets));
    }

    /** For a query whose size does not depend on the number of keys. */
    public static ChunkLayout byTime(Slice slice, AuditPlan plan, long rowLimit) {
        return new ChunkLayout(slice, of(slice, plan, rowLimit, rowLimit).ranges(), 1);
    }

    public List<Chunk> chunks() {
        return IntStream.range(0, count()).mapToObj(this::chunk).toList();
    }

    public int count() {
        return ranges * buckets;
    }

    public Chunk chunk(int step) {
        int index = step / buckets;
        return new Chunk(
                slice,
                step,
                count(),
                new Range(bound(index), bound(index + 1)),
                new HashBucket(step % buckets, buckets),
                slice.sourceRows() / count(),
                slice.targetRows() / count(),
                slice.rows() / ranges);
    }

    private long bound(int index) {
        if (index == 0 || index == ranges) {
            return index == 0 ? slice.range().from() : slice.range().to();
        }
        return slice.occupied().from()
                + (slice.occupied().to() / ranges - slice.occupied().from() / ranges) * index;
    }
}
