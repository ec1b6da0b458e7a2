package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Trust;

/**
 * A slice of history as it is now.
 *
 * @param occupied the part of the range that holds rows
 */
public record Cut(Range range, Range occupied, Trust trust, long sourceRows, long targetRows) {
    /** Whether comparing it could show anything. */
    public boolean isComparable() {
        return switch (trust) {
            case EXACT -> true;
            case SOURCE_MAY_LACK -> sourceRows > 0;
            case TARGET_MAY_LACK -> targetRows > 0;
            case AGREEMENT_ONLY -> sourceRows > 0 && targetRows > 0;
            case NONE -> false;
        };
    }

    public long rows() {
        return Math.max(sourceRows, targetRows);
    }
}
