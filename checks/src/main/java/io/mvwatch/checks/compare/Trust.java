package io.mvwatch.checks.compare;

/** Which differences count, given the rows that either side may rightly lack. */
public enum Trust {
    EXACT,
    /** Only what the target lacks counts. */
    SOURCE_MAY_LACK,
    /** Only what the target has too much of counts. */
    TARGET_MAY_LACK,
    /** No difference counts, but agreement does. */
    AGREEMENT_ONLY,
    /** Not compared at all. */
    NONE;

    public Trust and(Trust other) {
        if (this == other || other == EXACT) {
            return this;
        }
        return this == EXACT ? other : this == NONE || other == NONE ? NONE : AGREEMENT_ONLY;
    }
}
