package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Share;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Comparison;

/** A slice that is too large for one look, as smaller ranges and, where time cannot be cut finer, shares of the keys. */
public record Steps(Cut cut, int ranges, int shares) {
    private static final int MOST = 1 << 14;
    private static final int FEWEST_KEYS_PER_SHARE = 4;

    /** No step should have more than the given rows in the source, or in the target. */
    public static Steps of(Cut cut, AuditPlan plan, long sourceLimit, long targetLimit) {
        double wanted = Math.min(
                MOST,
                Math.ceil(Math.max((double) cut.sourceRows() / sourceLimit, (double) cut.targetRows() / targetLimit)));
        Axis axis = plan.axis();
        double values = axis == null
                ? 1
                : Math.ceil(((double) cut.occupied().to() - cut.occupied().from()) / axis.step());
        int ranges = (int) Math.max(1, Math.min(wanted, values));
        double keys = plan.comparison() instanceof Comparison.Rows ? cut.rows() : cut.targetRows();
        double shares = plan.sourceKeys().isEmpty()
                ? 1
                : Math.min(Math.ceil(wanted / ranges), keys / ranges / FEWEST_KEYS_PER_SHARE);
        return new Steps(cut, ranges, (int) Math.max(1, shares));
    }

    public int count() {
        return ranges * shares;
    }

    public Piece piece(int step) {
        int index = step / shares;
        return new Piece(
                cut,
                step,
                new Range(bound(index), bound(index + 1)),
                new Share(step % shares, shares),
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
