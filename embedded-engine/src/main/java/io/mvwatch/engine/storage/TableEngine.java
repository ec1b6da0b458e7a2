package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.EngineClause;

/** The table engines that the engine has. Replicated and Shared ones are their base engine. */
public enum TableEngine {
    MERGE_TREE,
    SUMMING,
    AGGREGATING,
    REPLACING,
    COLLAPSING,
    VERSIONED_COLLAPSING,
    MEMORY,
    LOG,
    NULL,
    KAFKA;

    static TableEngine of(EngineClause clause) {
        return switch (clause.baseName()) {
            case "MergeTree" -> MERGE_TREE;
            case "SummingMergeTree" -> SUMMING;
            case "AggregatingMergeTree" -> AGGREGATING;
            case "ReplacingMergeTree" -> REPLACING;
            case "CollapsingMergeTree" -> COLLAPSING;
            case "VersionedCollapsingMergeTree" -> VERSIONED_COLLAPSING;
            case "Memory" -> MEMORY;
            case "Log", "TinyLog", "StripeLog" -> LOG;
            case "Null" -> NULL;
            case "Kafka" -> KAFKA;
            default -> throw new UnsupportedException("the table engine " + clause.name());
        };
    }

    public boolean isMergeTree() {
        return this == MERGE_TREE || folds();
    }

    /** Whether merges turn rows of one sorting key into fewer. */
    public boolean folds() {
        return switch (this) {
            case SUMMING, AGGREGATING, REPLACING, COLLAPSING, VERSIONED_COLLAPSING -> true;
            case MERGE_TREE, MEMORY, LOG, NULL, KAFKA -> false;
        };
    }

    /** Whether what is inserted can be read back. */
    public boolean keepsRows() {
        return this != NULL && this != KAFKA;
    }
}
