package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryResult;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins what an insert brings for one table into blocks as ClickHouse does, stores each, and runs the table's views on it. */
public final class TableWriter {
    private final Insertion insertion;
    private final StatementContext context;
    private final StoredTable table;
    private final Computations computations;
    private final List<TableName> path;
    private final List<Trigger> triggers;
    private final long enoughRows;
    private final long enoughBytes;
    private List<Block> pending = new ArrayList<>();
    private long pendingRows;
    private long pendingBytes;
    private long takenBytes;
    private int blocksWritten;

    /** {@code path} lists the views through which the rows come. */
    TableWriter(Insertion insertion, StoredTable table, List<TableName> path, List<Trigger> triggers) {
        this.insertion = insertion;
        this.context = insertion.context();
        this.table = table;
        this.computations = new Computations(table.schema(), context.runner());
        this.path = path;
        this.triggers = triggers;
        boolean small = table.schema().engine() == TableEngine.MEMORY;
        // A Distributed or Buffer table passes on the blocks as they come.
        boolean passes = table.schema().engine().isProxy();
        this.enoughRows = passes
                ? 0
                : small
                        ? context.settings().number(SessionSettings.Name.MAX_BLOCK_SIZE)
                        : threshold(
                                context.settings(),
                                path,
                                SessionSettings.Name.MIN_INSERT_BLOCK_SIZE_ROWS,
                                SessionSettings.Name.MIN_INSERT_BLOCK_SIZE_ROWS_FOR_MATERIALIZED_VIEWS);
        this.enoughBytes = passes || small
                ? 0
                : threshold(
                        context.settings(),
                        path,
                        SessionSettings.Name.MIN_INSERT_BLOCK_SIZE_BYTES,
                        SessionSettings.Name.MIN_INSERT_BLOCK_SIZE_BYTES_FOR_MATERIALIZED_VIEWS);
    }

    private static long threshold(
            SessionSettings settings,
            List<TableName> path,
            SessionSettings.Name general,
            SessionSettings.Name forViews) {
        return settings.number(!path.isEmpty() && settings.isOn(forViews) ? forViews : general);
    }

    public TableSchema schema() {
        return table.schema();
    }

    /**
     * Rows as the table stores them: columns are matched by name and cast, and defaults fill the rest. A column
     * that the table lacks is dropped.
     */
    public Block prepare(PartialBlock rows) {
        TableSchema schema = table.schema();
        List<Field> known = Stream.concat(schema.fields().stream(), KafkaColumns.of(schema).stream())
                .filter(field -> rows.block().indexOf(field.name()) >= 0)
                .toList();
        Block converted = computations
                .runner()
                .convert(rows.block().select(known.stream().map(Field::name).toList()), known);
        Block complete = computations.complete(new PartialBlock(converted, rows.omitted()), schema.storedNames());
        return schema.engine() == TableEngine.KAFKA ? complete : complete.select(schema.storedNames());
    }

    /** Refuses at once so many rows that the table, if it keeps each of them, is sure to pass the memory limit. */
    public void requireRoomFor(long rows) {
        if (Set.of(TableEngine.MERGE_TREE, TableEngine.MEMORY, TableEngine.LOG)
                        .contains(table.schema().engine())
                && table.deduplicationWindow() == 0) {
            context.requireRoom(table, Columns.leastBytes(table.schema().fields(TableColumn::isStored), rows));
        }
    }

    /** Takes prepared pieces that stay together in one block. */
    public void add(List<Block> pieces) {
        long rows = pieces.stream().mapToLong(Block::rows).sum();
        long bytes = pieces.stream().mapToLong(Block::byteSize).sum();
        if (rows == 0) {
            return;
        }
        requireKnownBoundary();
        takenBytes += bytes;
        if (isEnough(rows, bytes)) {
            flush();
        }
        pieces.stream().filter(piece -> piece.rows() > 0).forEach(pending::add);
        pendingRows += rows;
        pendingBytes += bytes;
        if (isEnough(pendingRows, pendingBytes)) {
            flush();
        }
    }

    /**
     * Takes all prepared pieces of an insert, one by one. A Null table with one view holds none: each goes through the
     * view while it is still in the processor's cache.
     */
    public void addAll(BlockStream pieces) {
        try (pieces) {
            PassingBlocks blocks = new PassingBlocks(pieces, this::isEnough);
            if (blocks.hasMore() && passesPiecesOn()) {
                while (blocks.hasMore()) {
                    triggers.get(0).fire(computations, blocks);
                }
            }
            for (Block piece = blocks.nextPiece(); piece != null; piece = blocks.nextPiece()) {
                add(List.of(piece));
            }
        }
    }

    private boolean passesPiecesOn() {
        return schema().engine() == TableEngine.NULL
                && schema().checks().isEmpty()
                && !hasLoweredBytes()
                && triggers.size() == 1
                && triggers.get(0).readsOnce(computations);
    }

    /** Takes pieces whose columns are named as one block, and finishes. */
    public void insert(List<Block> pieces) {
        add(pieces.stream().map(piece -> prepare(PartialBlock.of(piece))).toList());
        finish();
    }

    /** Runs a query whose result columns have the names of the table's, and takes all its rows as one block. Gives their number. */
    long addResult(QueryResult result) {
        List<Block> pieces = collect(result);
        add(pieces);
        return pieces.stream().mapToLong(Block::rows).sum();
    }

    /** The rows of such a query, prepared. */
    List<Block> collect(QueryResult result) {
        List<Block> pieces = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        result.blocks().forEach(block -> {
            Block piece = prepare(PartialBlock.of(block));
            pieces.add(piece);
            context.requireRoom(table, bytes.addAndGet(piece.byteSize()));
        });
        return pieces;
    }

    /** Writes what is still waiting, here and below. */
    public void finish() {
        flush();
        triggers.forEach(Trigger::finish);
    }

    /** The engine holds values in other widths than ClickHouse, so it cannot tell where a lowered limit in bytes ends a block. */
    private void requireKnownBoundary() {
        if (hasLoweredBytes() && 2 * takenBytes >= enoughBytes) {
            throw new UnsupportedException("an insert that is cut into blocks by min_insert_block_size_bytes");
        }
    }

    private boolean hasLoweredBytes() {
        return enoughBytes > 1 && enoughBytes < SessionSettings.Name.MIN_INSERT_BLOCK_SIZE_BYTES.standard;
    }

    private boolean isEnough(long rows, long bytes) {
        return (enoughRows == 0 && enoughBytes == 0)
                || (enoughRows > 0 && rows >= enoughRows)
                || (enoughBytes > 0 && bytes >= enoughBytes);
    }

    private void flush() {
        if (pending.isEmpty()) {
            return;
        }
        List<Block> block = pending;
        context.requireRoom(table, pendingBytes);
        pending = new ArrayList<>();
        pendingRows = 0;
        pendingBytes = 0;
        if (table.schema().engine() == TableEngine.DISTRIBUTED) {
            forward(block);
        } else if (table.schema().engine() == TableEngine.BUFFER) {
            new Buffer(context, table).write(block, () -> store(block));
        } else {
            store(block);
        }
        triggers.forEach(trigger -> trigger.fire(computations, block));
    }

    private void store(List<Block> block) {
        table.write(
                block,
                new StoredTable.Writing(
                        nextBlockId(),
                        context.settings().number(SessionSettings.Name.MAX_PARTITIONS_PER_INSERT_BLOCK),
                        context.settings().isOn(SessionSettings.Name.OPTIMIZE_ON_INSERT)),
                computations);
    }

    /** A Distributed table inserts each block into its local table, naming every column that is not MATERIALIZED. */
    private void forward(List<Block> block) {
        TableName local = new ProxyArguments(table.schema().clause())
                .tables(context.namespace()).stream()
                        .findFirst()
                        .orElseThrow(
                                () -> new ExecutionException("A Distributed table needs the name of a local table"));
        TableWriter writer = insertion.into(local);
        boolean materialized = context.settings().isOn(SessionSettings.Name.INSERT_ALLOW_MATERIALIZED_COLUMNS);
        List<String> names =
                table.schema().fields(column -> materialized ? column.isStored() : column.inAsterisk()).stream()
                        .map(Field::name)
                        .toList();
        for (String name : names) {
            if (writer.schema()
                    .find(name)
                    .filter(column -> column.isInsertable() || (materialized && column.isStored()))
                    .isEmpty()) {
                throw new ExecutionException(local + " has no column to insert named " + name);
            }
        }
        writer.insert(block.stream().map(piece -> piece.select(names)).toList());
    }

    private @Nullable String nextBlockId() {
        boolean deduplicates = table.deduplicationWindow() > 0
                && (path.isEmpty()
                        || context.settings()
                                .isOn(SessionSettings.Name.DEDUPLICATE_BLOCKS_IN_DEPENDENT_MATERIALIZED_VIEWS));
        int number = blocksWritten++;
        return deduplicates
                ? insertion.identity().map(identity -> identity + path + number).orElse(null)
                : null;
    }
}
