package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import java.util.Set;

/**
 * A time range of history as it is now.
 *
 * @param occupied the part of the range that holds rows
 * @param examined the kinds of difference that matter there
 * @param comparable whether comparing it could show anything
 */
public record Slice(
        Range range,
        Range occupied,
        Set<DifferenceKind> examined,
        boolean comparable,
        long sourceRows,
        long targetRows) {
    /** Whether a fault could show here, so that no view is healthy unless it was compared. */
    public boolean isRequired() {
        return comparable && (examined.contains(DifferenceKind.LACKS) || examined.contains(DifferenceKind.EXCEEDS));
    }

    /** Whether neither side is known to have forgotten rows here. */
    public boolean isWhole() {
        return examined.contains(DifferenceKind.LACKS) && examined.contains(DifferenceKind.EXCEEDS);
    }

    public long rows() {
        return Math.max(sourceRows, targetRows);
    }
}
