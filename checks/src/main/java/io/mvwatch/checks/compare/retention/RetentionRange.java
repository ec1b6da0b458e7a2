package io.mvwatch.checks.compare.retention;

import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.finding.ReasonCode;

/**
 * A range of history in which one side does not, or may not, hold all the rows that it was given. Outside of all such
 * ranges both sides are complete.
 *
 * @param why a clause
 */
public record RetentionRange(Range range, Side side, State state, ReasonCode code, String why) {
    public enum Side {
        SOURCE,
        TARGET,
        BOTH
    }

    public enum State {
        /** Rows are known to be gone, or meant to be. What that explains is no difference. */
        INCOMPLETE,
        /** Rows may be gone. What that would explain is neither a fault nor agreement. */
        UNKNOWN,
        /** The range is not to be compared at all. */
        EXCLUDED,
        /** Another comparison answers for the range, so this one neither compares nor lists it. */
        COVERED;

        public boolean isSkipped() {
            return this == EXCLUDED || this == COVERED;
        }
    }

    public static RetentionRange incomplete(Range range, Side side, String why) {
        return new RetentionRange(range, side, State.INCOMPLETE, ReasonCode.RETENTION, why);
    }

    public static RetentionRange unknown(Range range, Side side, ReasonCode code, String why) {
        return new RetentionRange(range, side, State.UNKNOWN, code, why);
    }

    public static RetentionRange excluded(Range range, String why) {
        return new RetentionRange(range, Side.BOTH, State.EXCLUDED, ReasonCode.RETENTION, why);
    }

    public static RetentionRange covered(Range range) {
        return new RetentionRange(
                range, Side.BOTH, State.COVERED, ReasonCode.RETENTION, "a table further down still holds these rows");
    }

    public boolean isCovered() {
        return state == State.COVERED;
    }

    /** {@code monotone} says whether a side that has lost rows can only ever show less than the other. */
    boolean explains(DifferenceKind kind, boolean monotone) {
        return side == Side.BOTH
                || !monotone
                || switch (kind) {
                    case LACKS, EXPIRED -> side == Side.TARGET;
                    case EXCEEDS -> side == Side.SOURCE;
                    case VALUES, STALE -> true;
                };
    }
}
