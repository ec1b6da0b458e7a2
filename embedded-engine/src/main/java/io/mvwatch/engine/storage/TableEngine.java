package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.EngineClause;
import java.util.regex.Pattern;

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
    /** Kafka, and the other engines that stream messages to their views. */
    KAFKA,
    DISTRIBUTED,
    BUFFER,
    MERGE,
    JOIN,
    DICTIONARY,
    /** A table whose rows lie in another system, which the engine never contacts. */
    EXTERNAL;

    private static final Pattern EXTERNAL_NAMES = Pattern.compile(
            "(Iceberg|DeltaLake|Paimon)(S3|Azure|HDFS|Local)?|Hudi|Hive|S3|GCS|OSS|COSN|AzureBlobStorage|HDFS|URL|File"
                    + "|MySQL|(Materialized)?PostgreSQL|SQLite|MongoDB|Redis|[JO]DBC|YTsaurus|ArrowFlight|ArrowStream"
                    + "|ExternalDistributed|Remote(Secure)?|Executable(Pool)?|KeeperMap|EmbeddedRocksDB");

    public static TableEngine of(EngineClause clause) {
        return switch (clause.baseName()) {
            case "MergeTree" -> MERGE_TREE;
            case "SummingMergeTree" -> SUMMING;
            case "AggregatingMergeTree" -> AGGREGATING;
            case "ReplacingMergeTree" -> REPLACING;
            case "CollapsingMergeTree" -> COLLAPSING;
            case "VersionedCollapsingMergeTree" -> VERSIONED_COLLAPSING;
            case "Memory" -> MEMORY;
            case "Log", "TinyLog", "StripeLog", "Set" -> LOG;
            case "Null" -> NULL;
            case "Kafka", "RabbitMQ", "NATS", "S3Queue", "AzureQueue", "FileLog" -> KAFKA;
            case "Distributed" -> DISTRIBUTED;
            case "Buffer" -> BUFFER;
            case "Merge" -> MERGE;
            case "Join" -> JOIN;
            case "Dictionary" -> DICTIONARY;
            default -> {
                if (!EXTERNAL_NAMES.matcher(clause.name()).matches()) {
                    throw new UnsupportedException("the table engine " + clause.name());
                }
                yield EXTERNAL;
            }
        };
    }

    public boolean isMergeTree() {
        return this == MERGE_TREE || folds();
    }

    /** Whether merges turn rows of one sorting key into fewer. */
    public boolean folds() {
        return switch (this) {
            case SUMMING, AGGREGATING, REPLACING, COLLAPSING, VERSIONED_COLLAPSING -> true;
            case MERGE_TREE, MEMORY, LOG, NULL, KAFKA, DISTRIBUTED, BUFFER, MERGE, JOIN, DICTIONARY, EXTERNAL -> false;
        };
    }

    /** Whether what is inserted can be read back. */
    public boolean keepsRows() {
        return this != NULL && this != KAFKA;
    }

    /** Whether the table shows the rows of other tables, which its arguments name. */
    public boolean isProxy() {
        return this == DISTRIBUTED || this == BUFFER || this == MERGE || this == DICTIONARY;
    }
}
