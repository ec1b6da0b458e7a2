package io.mvwatch.checks.finding;

/** The kinds of fault. The labels are part of the public contract. */
public enum FindingCode implements Labelled {
    POPULATE_GAP,
    MISSING_ROWS,
    SURPLUS_ROWS,
    VALUE_MISMATCH,
    UNMERGEABLE_AGGREGATE,
    KEY_MISMATCH,
    BLOCK_DEPENDENT,
    SCHEMA_DRIFT,
    BROKEN_VIEW,
    DUPLICATE_VIEW,
    STALE_JOIN,
    VIEW_ERRORS,
    INSERT_OVERHEAD,
    KAFKA_STALLED,
    KAFKA_LAG,
    REFRESH_FAILED,
    REFRESH_MISSED,
    GROWTH_ANOMALY,
    PROJECTION_GAP;

    /** Whether the code states a difference between a target's rows and its source's. */
    public boolean isDataDifference() {
        return this == POPULATE_GAP || this == MISSING_ROWS || this == SURPLUS_ROWS || this == VALUE_MISMATCH;
    }
}
