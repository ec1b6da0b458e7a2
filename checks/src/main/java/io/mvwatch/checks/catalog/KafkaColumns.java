package io.mvwatch.checks.catalog;

import java.util.List;

/** The virtual columns of a Kafka table. */
public final class KafkaColumns {
    public static final List<ColumnInfo> ALL = List.of(
            ColumnInfo.of("_topic", "LowCardinality(String)"),
            ColumnInfo.of("_key", "String"),
            ColumnInfo.of("_offset", "UInt64"),
            ColumnInfo.of("_partition", "UInt64"),
            ColumnInfo.of("_timestamp", "Nullable(DateTime)"),
            ColumnInfo.of("_timestamp_ms", "Nullable(DateTime64(3))"),
            ColumnInfo.of("_headers.name", "Array(String)"),
            ColumnInfo.of("_headers.value", "Array(String)"),
            ColumnInfo.of("_raw_message", "String"),
            ColumnInfo.of("_error", "String"));

    private KafkaColumns() {}
}
