package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Range;

/**
 * A slice of history as it is now.
 *
 * @param occupied the part of the range that holds rows
 */
public record Slice(Range range, Range occupied, ComparisonMode mode, long sourceRows, long targetRows) {
    /** Whether comparing it could show anything. */
    public boolean isComparable() {
        return switch (mode) {
            case EXACT -> true;
            case MISSING_ONLY -> sourceRows > 0;
            case SURPLUS_ONLY -> targetRows > 0;
            case AGREEMENT_ONLY -> sourceRows > 0 && targetRows > 0;
            case NONE -> false;
        };
    }

    public long rows() {
        return Math.max(sourceRows, targetRows);
    }
}
