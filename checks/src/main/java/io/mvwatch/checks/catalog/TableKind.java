package io.mvwatch.checks.catalog;

/** What a table does with the rows that it is given. Replicated and Shared engines count as their base engine. */
public enum TableKind {
    MERGE_TREE,
    SUMMING,
    AGGREGATING,
    REPLACING,
    COLLAPSING,
    /** A MergeTree that merges in a way that mvwatch does not model. */
    OTHER_MERGE_TREE,
    /** Keeps rows as they come, without parts: Memory and the Log family. */
    UNSORTED,
    /** Holds rows for joins and look-ups only. */
    LOOKUP,
    NULL,
    /** Reading it consumes its rows, so it is never selected from. */
    QUEUE,
    DISTRIBUTED,
    /** Holds inserts in memory for a while, and is read together with the table behind it. */
    BUFFER,
    VIEW,
    MATERIALIZED_VIEW,
    /** Anything else, such as a table of another system. */
    OTHER;

    static TableKind of(String engine) {
        return switch (engine.replaceFirst("^(Replicated|Shared)", "")) {
            case "MergeTree" -> MERGE_TREE;
            case "SummingMergeTree" -> SUMMING;
            case "AggregatingMergeTree" -> AGGREGATING;
            case "ReplacingMergeTree" -> REPLACING;
            case "CollapsingMergeTree", "VersionedCollapsingMergeTree" -> COLLAPSING;
            case "Memory", "Log", "TinyLog", "StripeLog" -> UNSORTED;
            case "Dictionary", "Join", "Set", "EmbeddedRocksDB", "KeeperMap" -> LOOKUP;
            case "Null" -> NULL;
            case "Kafka", "RabbitMQ", "NATS", "S3Queue", "AzureQueue", "FileLog" -> QUEUE;
            case "Distributed" -> DISTRIBUTED;
            case "Buffer" -> BUFFER;
            case "View" -> VIEW;
            case "MaterializedView" -> MATERIALIZED_VIEW;
            default -> engine.endsWith("MergeTree") ? OTHER_MERGE_TREE : OTHER;
        };
    }

    /** Whether rows only pass through it to its views. */
    public boolean keepsNoRows() {
        return this == NULL || this == QUEUE;
    }

    public boolean hasParts() {
        return this == MERGE_TREE || this == OTHER_MERGE_TREE || merges();
    }

    /** Whether merges fold or drop rows of equal sorting key. */
    public boolean merges() {
        return combines() || this == REPLACING || this == COLLAPSING;
    }

    /** Whether merges combine the values of rows of equal sorting key. */
    public boolean combines() {
        return this == SUMMING || this == AGGREGATING;
    }

    /** Whether the table's rows can be read back in a way that an audit understands. */
    public boolean isAuditable() {
        return this == MERGE_TREE || this == UNSORTED || merges();
    }
}
