package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TypeResolver;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The virtual columns of a Kafka table. They come from the broker, so whoever inserts must supply those that views read. */
public final class KafkaColumns {
    public static final List<Field> FIELDS = List.of(
            field("_topic", "LowCardinality(String)"),
            field("_key", "String"),
            field("_offset", "UInt64"),
            field("_partition", "UInt64"),
            field("_timestamp", "Nullable(DateTime)"),
            field("_timestamp_ms", "Nullable(DateTime64(3))"),
            field("_headers.name", "Array(String)"),
            field("_headers.value", "Array(String)"),
            field("_raw_message", "String"),
            field("_error", "String"));

    /** Those of the other engines that stream. */
    private static final Map<String, List<Field>> OF_OTHER_QUEUES = Map.of(
            "RabbitMQ",
            fields(
                    "_exchange_name String, _channel_id String, _delivery_tag UInt64, _redelivered UInt8, _message_id String, _timestamp UInt64, _raw_message Nullable(String), _error Nullable(String)"),
            "NATS",
            fields("_subject String, _raw_message Nullable(String), _error Nullable(String)"),
            "FileLog",
            fields(
                    "_filename LowCardinality(String), _offset UInt64, _raw_record Nullable(String), _error Nullable(String)"));

    private static final List<Field> OF_FILES = fields(
            "_path LowCardinality(String), _file LowCardinality(String), _size Nullable(UInt64), _time Nullable(DateTime)");

    private KafkaColumns() {}

    public static List<Field> of(TableSchema schema) {
        String engine = schema.clause().name();
        return schema.engine() == TableEngine.KAFKA
                ? (engine.equals("Kafka") ? FIELDS : OF_OTHER_QUEUES.getOrDefault(engine, OF_FILES))
                        .stream()
                                .filter(field -> schema.find(field.name()).isEmpty())
                                .toList()
                : List.of();
    }

    static Block require(Block block, List<String> names, TableSchema schema) {
        for (Field field : of(schema)) {
            if (names.contains(field.name()) && block.indexOf(field.name()) < 0) {
                throw new UnsupportedException(
                        "making up the " + schema.clause().name() + " column " + field.name());
            }
        }
        return block;
    }

    private static Field field(String name, String type) {
        return new Field(name, TypeResolver.parse(type));
    }

    private static List<Field> fields(String columns) {
        return Stream.of(columns.split(", ", -1))
                .map(column -> column.split(" ", 2))
                .map(parts -> field(parts[0], parts[1]))
                .toList();
    }
}
