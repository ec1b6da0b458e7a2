package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.InputFormat;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.KafkaColumns;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Messages decoded into the rows that a Kafka table hands to its views, virtual columns included. */
final class Messages implements Table {
    private static final int MESSAGES_PER_BLOCK = 4_096;
    private static final long MOST_BYTES =
            Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final Map<String, Function<ConsumerRecord<byte[], byte[]>, @Nullable Object>> VIRTUAL = Map.of(
            "_topic", message -> Bytes.of(message.topic()),
            "_key", message -> bytes(message.key()),
            "_offset", ConsumerRecord::offset,
            "_partition", message -> (long) message.partition(),
            "_timestamp", message -> message.timestamp() < 0 ? null : message.timestamp() / 1_000,
            "_timestamp_ms", message -> message.timestamp() < 0 ? null : message.timestamp(),
            "_headers.name",
                    message -> Arrays.stream(message.headers().toArray())
                            .map(header -> Bytes.of(header.key()))
                            .toList(),
            "_headers.value",
                    message -> Arrays.stream(message.headers().toArray())
                            .map(header -> bytes(header.value()))
                            .toList(),
            "_raw_message", message -> Bytes.EMPTY,
            "_error", message -> Bytes.EMPTY);

    private final InputFormat format;
    private final ZoneId zone;
    private final List<Field> declared;
    private final List<Field> virtual;
    private final List<Block> blocks = new ArrayList<>();
    private final List<Block> pending = new ArrayList<>();
    private final Map<TopicPartition, List<Long>> unparsed = new HashMap<>();
    private long decoded;
    private long byteCount;

    /** Only the virtual columns that {@code queryText} mentions are filled. */
    Messages(KafkaTable table, String queryText, ZoneId zone) {
        table.settings().keySet().stream()
                .filter(name -> !name.startsWith("kafka_") && !name.equals("input_format_skip_unknown_fields"))
                .findFirst()
                .ifPresent(name -> {
                    throw new CannotCompare(
                            ReasonCode.UNSUPPORTED,
                            "its Kafka table sets " + name + ", which may change how messages are read");
                });
        this.format = InputFormat.named(table.setting("kafka_format"));
        this.zone = zone;
        declared = table.info().columns().stream()
                .filter(ColumnInfo::isStored)
                .map(Messages::field)
                .toList();
        virtual = KafkaColumns.FIELDS.stream()
                .filter(column -> queryText.contains(column.name().split("\\.", 2)[0])
                        && table.info().column(column.name()).isEmpty())
                .toList();
    }

    /** Takes a message, unless there is no room for more. One that cannot be parsed was skipped by ClickHouse too, or it would not be committed. */
    boolean add(ConsumerRecord<byte[], byte[]> message) {
        byte[] value = message.value();
        if (byteCount > MOST_BYTES) {
            return false;
        }
        if (value == null || value.length == 0) {
            return true;
        }
        try {
            Block rows = format.read(value, declared, zone).block();
            for (Field field : virtual) {
                rows = rows.with(
                        field,
                        Columns.constant(
                                field.type(),
                                Objects.requireNonNull(VIRTUAL.get(field.name()))
                                        .apply(message),
                                rows.rows()));
            }
            pending.add(rows);
            decoded++;
            byteCount += value.length;
        } catch (io.mvwatch.engine.error.ExecutionException refused) {
            unparsed.computeIfAbsent(
                            new TopicPartition(message.topic(), message.partition()), unused -> new ArrayList<>())
                    .add(message.offset());
        }
        if (pending.size() == MESSAGES_PER_BLOCK) {
            flush();
        }
        return true;
    }

    long decoded() {
        return decoded;
    }

    List<Long> unparsed(TopicPartition partition) {
        return unparsed.getOrDefault(partition, List.of());
    }

    long unparsedCount() {
        return unparsed.values().stream().mapToLong(List::size).sum();
    }

    @Override
    public List<Field> columns() {
        return Stream.concat(declared.stream(), virtual.stream()).toList();
    }

    @Override
    public boolean inAsterisk(String column) {
        return declared.stream().anyMatch(field -> field.name().equals(column));
    }

    @Override
    public BlockStream read(List<String> columns, boolean isFinal) {
        flush();
        return BlockStream.of(blocks);
    }

    private void flush() {
        if (!pending.isEmpty()) {
            List<String> names = columns().stream().map(Field::name).toList();
            blocks.add(Block.concat(
                    columns(),
                    pending.stream().map(block -> block.select(names)).toList()));
            pending.clear();
        }
    }

    private static Field field(ColumnInfo column) {
        DataType type = column.type();
        if (type == null) {
            throw new UnsupportedException("the type " + column.typeName());
        }
        return new Field(column.name(), type);
    }

    private static Bytes bytes(byte @Nullable [] value) {
        return value == null ? Bytes.EMPTY : Bytes.of(value);
    }
}
