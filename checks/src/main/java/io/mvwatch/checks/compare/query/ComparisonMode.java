package io.mvwatch.checks.compare.query;

/** Which differences count, given the rows that either side may rightly lack. */
public enum ComparisonMode {
    EXACT,
    /** Only what the target lacks counts. */
    MISSING_ONLY,
    /** Only what the target has too much of counts. */
    SURPLUS_ONLY,
    /** No difference counts, but agreement does. */
    AGREEMENT_ONLY,
    /** Not compared at all. */
    NONE;

    public ComparisonMode and(ComparisonMode other) {
        if (this == other || other == EXACT) {
            return this;
        }
        return this == EXACT ? other : this == NONE || other == NONE ? NONE : AGREEMENT_ONLY;
    }
}
