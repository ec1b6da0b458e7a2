package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table and its parts. Nothing merges in the background: only {@link #optimize} does. */
public final class StoredTable {
    /**
     * How one block is written.
     *
     * @param blockId what tells a repeated block; null if it is never to be dropped
     * @param merges whether its rows are merged at once, as with {@code optimize_on_insert}
     */
    public record Writing(@Nullable String blockId, long mostPartitions, boolean merges) {}

    private record Delivery(PartitionKey partition, String blockId) {}

    /** The virtual columns of the MergeTree engines that the engine has. */
    public static final List<Field> PART_COLUMNS = List.of(
            new Field("_part", new LowCardinalityType(Types.STRING)),
            new Field("_partition_id", new LowCardinalityType(Types.STRING)));

    private final Partitions attached = new Partitions();
    private final Partitions detached = new Partitions();
    private final Set<Delivery> deliveries = new LinkedHashSet<>();
    private TableSchema schema;
    private boolean mergesStopped;
    private boolean expiryStopped;
    private long lastBlockNumber;

    /** False after anything but inserts and merges, whose block numbers the engine does not follow. */
    private boolean namesParts;

    public StoredTable(TableSchema schema, QueryRunner runner) {
        new SchemaRules(schema, runner).check();
        this.schema = schema;
        this.namesParts = schema.clause().name().equals(schema.clause().baseName())
                && schema.clause().setting(DeprecatedSyntax.SETTING).isEmpty();
    }

    public TableSchema schema() {
        return schema;
    }

    public long byteSize() {
        return attached.byteSize() + detached.byteSize();
    }

    public long rows() {
        return attached.all().stream().mapToLong(Part::rows).sum();
    }

    public void setMergesStopped(boolean stopped) {
        mergesStopped = stopped;
    }

    public void setExpiryStopped(boolean stopped) {
        expiryStopped = stopped;
    }

    /** How many inserted blocks the table remembers in order to drop repeats. */
    public long deduplicationWindow() {
        return schema.setting("non_replicated_deduplication_window");
    }

    /** Writes one inserted block, given in pieces that have every stored column, as one part for each partition. */
    public void write(List<Block> pieces, Writing writing, Computations computations) {
        pieces.forEach(new RowRules(computations)::check);
        if (schema.engine() == TableEngine.NULL) {
            return;
        } else if (schema.engine() == TableEngine.JOIN) {
            List<Part> parts = Stream.concat(attached.all().stream(), Stream.of(new Part(pieces, true, null)))
                    .toList();
            Block kept = new JoinRows(schema).kept(together(parts, schema.storedNames(), computations));
            attached.remove(key -> true);
            attached.add(PartitionKey.ALL, Part.of(kept));
            return;
        }
        Map<PartitionKey, List<Block>> partitions = new Partitioner(computations).split(pieces);
        if (writing.mostPartitions() > 0 && partitions.size() > writing.mostPartitions()) {
            throw new ExecutionException("One inserted block has " + partitions.size()
                    + " partitions, and max_partitions_per_insert_block is " + writing.mostPartitions());
        }
        partitions.forEach((key, blocks) -> {
            if (writing.blockId() == null || isNew(new Delivery(key, writing.blockId()))) {
                boolean merges = schema.engine().folds() && writing.merges();
                Part part = new Part(
                        merges
                                ? List.of(Merge.of(
                                        Block.concat(blocks.get(0).fields(), blocks), computations, Occasion.WRITE))
                                : blocks,
                        merges || schema.sortingKey().isEmpty(),
                        new PartName(key, lastBlockNumber + 1, lastBlockNumber + 1, merges ? 1 : 0));
                lastBlockNumber += part.rows() > 0 ? 1 : 0;
                attached.add(key, part);
            } else {
                namesParts = false;
            }
        });
    }

    private boolean isNew(Delivery delivery) {
        boolean added = deliveries.add(delivery);
        while (deliveries.size() > deduplicationWindow()) {
            deliveries.remove(deliveries.iterator().next());
        }
        return added;
    }

    /** The rows as they are now, with at least the named columns. */
    public BlockStream read(List<String> columns, boolean isFinal, QueryRunner runner) {
        Computations computations = new Computations(schema, runner);
        if (isFinal && !schema.engine().folds()) {
            throw new ExecutionException("The engine " + schema.clause().name() + " does not take FINAL");
        }
        List<Field> virtual = PART_COLUMNS.stream()
                .filter(field -> columns.contains(field.name())
                        && schema.find(field.name()).isEmpty())
                .toList();
        if (!virtual.isEmpty()) {
            if (isFinal) {
                throw new UnsupportedException(
                        "FINAL with the virtual column " + virtual.get(0).name());
            }
            return BlockStream.of(withPartColumns(virtual, computations))
                    .map(block -> computations.complete(block, columns));
        }
        List<Block> blocks = isFinal
                ? mergedTogether(runner).stream()
                        .map(parts -> Merge.of(
                                together(parts, neededForFinal(columns), computations), computations, Occasion.FINAL))
                        .toList()
                : attached.all().stream()
                        .flatMap(part -> (columns.isEmpty() ? part.unordered() : part.blocks(computations)).stream())
                        .toList();
        return BlockStream.of(blocks).map(block -> computations.complete(block, columns));
    }

    /** The parts that FINAL merges with one another. */
    private Collection<List<Part>> mergedTogether(QueryRunner runner) {
        return runner.environment().isOn(Flag.DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL)
                ? attached.select(key -> true).values()
                : List.of(attached.all());
    }

    private List<Block> withPartColumns(List<Field> virtual, Computations computations) {
        List<Block> blocks = new ArrayList<>();
        attached.forEach((key, part) -> {
            Block block = part.block(computations);
            for (Field field : virtual) {
                boolean wantsName = field.name().equals("_part");
                if (!key.isRealId() || (wantsName && (!namesParts || part.name() == null))) {
                    throw new UnsupportedException("the virtual column " + field.name() + " of this table");
                }
                block = block.with(
                        field,
                        Columns.constant(
                                field.type(),
                                Bytes.of(wantsName ? String.valueOf(part.name()) : key.id()),
                                block.rows()));
            }
            blocks.add(block);
        });
        return blocks;
    }

    /** FINAL merges only what is read, so which Summing rows count as zero depends on the query. */
    private List<String> neededForFinal(List<String> columns) {
        Set<String> needed = new HashSet<>(schema.keyColumns());
        Deque<String> open = new ArrayDeque<>(columns);
        while (!open.isEmpty()) {
            TableColumn column = schema.column(open.pop());
            if (needed.add(column.name()) && !column.isStored()) {
                open.addAll(
                        schema.columnsIn(Stream.ofNullable(column.expression()).toList()));
            }
        }
        if (schema.engine() != TableEngine.SUMMING) {
            needed.addAll(schema.engineColumns());
        }
        return schema.storedNames().stream().filter(needed::contains).toList();
    }

    private Block together(List<Part> parts, List<String> columns, Computations computations) {
        return Block.concat(
                columns.stream().map(name -> schema.column(name).field()).toList(),
                parts.stream()
                        .flatMap(part -> part.unordered().stream())
                        .map(block -> computations.complete(block, columns).select(columns))
                        .toList());
    }

    /** Merges each named partition into one part, and applies the TTL; {@code deduplicateBy} names columns. */
    public void optimize(Statement.Optimize command, List<String> deduplicateBy, QueryRunner runner) {
        if (!schema.engine().isMergeTree()) {
            throw new ExecutionException(
                    "OPTIMIZE is not for the engine " + schema.clause().name());
        } else if (mergesStopped && rows() > 0) {
            throw new ExecutionException("Merges are stopped for this table");
        }
        Computations computations = new Computations(schema, runner);
        attached.replace(new Partitioner(computations).named(command.partition()), parts -> {
            if (parts.size() == 1
                    && !command.isFinal()
                    && deduplicateBy.isEmpty()
                    && schema.ttlExpressions().isEmpty()) {
                return parts;
            }
            Block merged = Merge.of(
                    together(parts, schema.storedNames(), computations),
                    computations,
                    command.cleanup() ? Occasion.CLEANUP : Occasion.WRITE);
            Block distinct = deduplicateBy.isEmpty() ? merged : firstOfEach(merged, deduplicateBy);
            List<PartName> names =
                    parts.stream().map(Part::name).filter(Objects::nonNull).toList();
            return List.of(new Part(
                    List.of(expiryStopped ? distinct : new Expiry(computations).apply(distinct)),
                    true,
                    names.size() == parts.size() ? PartName.merged(names) : null));
        });
    }

    static Block firstOfEach(Block rows, List<String> columns) {
        Block keys = rows.select(columns);
        int[] groups = new KeyIndex(keys.fields().stream().map(Field::type).toList()).add(keys.columns(), rows.rows());
        boolean[] first = new boolean[groups.length];
        int seen = 0;
        for (int row = 0; row < groups.length; row++) {
            first[row] = groups[row] == seen;
            seen += first[row] ? 1 : 0;
        }
        return rows.filter(first);
    }

    /** Rewrites each part of some partitions; the change must keep the order of rows. */
    public void mutate(Alteration.Partition partition, UnaryOperator<Block> change, QueryRunner runner) {
        Computations computations = new Computations(schema, runner);
        namesParts = false;
        attached.replace(
                new Partitioner(computations).named(partition),
                parts -> parts.stream()
                        .map(part -> Part.of(change.apply(part.block(computations))))
                        .toList());
    }

    /** Takes another definition, for which {@code change} rewrites each part. */
    public void redefine(TableSchema changed, UnaryOperator<Block> change, QueryRunner runner) {
        new SchemaRules(changed, runner).check();
        if (detached.byteSize() > 0) {
            throw new UnsupportedException("ALTER of a table that has detached partitions");
        }
        mutate(Alteration.Partition.ALL, change, runner);
        schema = changed;
    }

    public void truncate() {
        namesParts = false;
        attached.remove(key -> true);
        deliveries.clear();
    }

    /** Drops, detaches or attaches partitions. */
    public void apply(Alteration.OnPartition command, QueryRunner runner) {
        Predicate<PartitionKey> named = new Partitioner(new Computations(schema, runner)).named(command.partition());
        namesParts = false;
        switch (command.action()) {
            case DROP -> attached.remove(named);
            case DETACH -> detached.addAll(attached.remove(named));
            case ATTACH -> attached.addAll(detached.remove(named));
        }
        deliveries.removeIf(delivery -> named.test(delivery.partition()));
    }

    /** Copies partitions from another table, or moves them to it. No view sees these rows. */
    public void apply(Alteration.TransferPartition command, StoredTable other, QueryRunner runner) {
        if (!Set.copyOf(schema.fields(TableColumn::isStored))
                        .equals(Set.copyOf(other.schema.fields(TableColumn::isStored)))
                || !schema.sortingKey().equals(other.schema.sortingKey())
                || !schema.clause().partitionKey().equals(other.schema.clause().partitionKey())
                || !other.schema.engine().isMergeTree()) {
            throw new ExecutionException("The columns or keys differ from those of " + command.other());
        }
        Predicate<PartitionKey> named = new Partitioner(new Computations(schema, runner)).named(command.partition());
        SortedMap<PartitionKey, List<Part>> theirs = other.attached.select(named);
        namesParts = false;
        other.namesParts = false;
        switch (command.transfer()) {
            case ATTACH -> attached.addAll(theirs);
            case REPLACE -> {
                if (theirs.isEmpty()) {
                    throw new ExecutionException("There are no rows of that partition in " + command.other());
                }
                attached.remove(named);
                attached.addAll(theirs);
            }
            case MOVE -> other.attached.addAll(attached.remove(named));
        }
    }

    /** Hands over each waiting block of a Kafka table, oldest first; one whose consumer fails keeps waiting, and one that it declines does not. */
    public void drain(Consumer<List<Block>> consumer) {
        while (rows() > 0) {
            try {
                consumer.accept(attached.all().get(0).unordered());
            } catch (UnsupportedException never) {
                truncate();
                throw never;
            }
            attached.replace(key -> true, parts -> parts.subList(1, parts.size()));
        }
    }
}
