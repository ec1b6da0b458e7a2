package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TypeResolver;
import java.util.List;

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

    private KafkaColumns() {}

    static List<Field> of(TableSchema schema) {
        return schema.engine() == TableEngine.KAFKA
                ? FIELDS.stream()
                        .filter(field -> schema.find(field.name()).isEmpty())
                        .toList()
                : List.of();
    }

    static Block require(Block block, List<String> names, TableSchema schema) {
        for (Field field : of(schema)) {
            if (names.contains(field.name()) && block.indexOf(field.name()) < 0) {
                throw new UnsupportedException("making up the Kafka column " + field.name());
            }
        }
        return block;
    }

    private static Field field(String name, String type) {
        return new Field(name, TypeResolver.parse(type));
    }
}
