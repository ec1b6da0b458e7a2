package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table of the Buffer engine, which holds rows until one of its thresholds sends them to its destination. */
public record Buffer(StatementContext context, StoredTable table) {
    /** Where the thresholds stand among the arguments: the least and most of time, rows and bytes, then those of the background. */
    private static final int THRESHOLDS = 3;

    private static final int BACKGROUND_THRESHOLDS = 9;

    /** The buffer that an entry is, if it is one. */
    public static Optional<Buffer> of(StatementContext context, Entry entry) {
        return entry instanceof Entry.Stored stored && stored.table().schema().engine() == TableEngine.BUFFER
                ? Optional.of(new Buffer(context, stored.table()))
                : Optional.empty();
    }

    /** A block that is too large for the buffer goes straight to the destination. */
    void write(List<Block> pieces, Runnable keep) {
        long rows = pieces.stream().mapToLong(Block::rows).sum();
        long bytes = pieces.stream().mapToLong(Block::byteSize).sum();
        if (rows > threshold(THRESHOLDS + 3) || bytes > threshold(THRESHOLDS + 5)) {
            send(pieces);
            return;
        }
        if (isFull(table.rows() + rows, table.byteSize() + bytes)) {
            flush();
        }
        if (table.rows() == 0) {
            context.namespace().bufferedSince().put(table, context.environment().now());
        }
        keep.run();
    }

    /** What the server does in the background. */
    public void flushIfDue() {
        long[] measures = {seconds(), table.rows(), table.byteSize()};
        boolean due = IntStream.range(0, measures.length)
                .anyMatch(i ->
                        threshold(BACKGROUND_THRESHOLDS + i) > 0 && measures[i] > threshold(BACKGROUND_THRESHOLDS + i));
        if (due || isFull(table.rows(), table.byteSize())) {
            flush();
        }
    }

    public void flush() {
        if (table.rows() > 0) {
            try {
                send(table.read(table.schema().storedNames(), false, context.runner())
                        .toList());
            } catch (UnsupportedException declined) {
                // Kept rows would have each later statement declined too.
                table.truncate();
                throw declined;
            }
            table.truncate();
            context.namespace().bufferedSince().remove(table);
        }
    }

    private boolean isFull(long rows, long bytes) {
        long[] measures = {seconds(), rows, bytes};
        return IntStream.range(0, measures.length).allMatch(i -> measures[i] > threshold(THRESHOLDS + 2 * i))
                || IntStream.range(0, measures.length).anyMatch(i -> measures[i] > threshold(THRESHOLDS + 2 * i + 1));
    }

    private long seconds() {
        Instant now = context.environment().now();
        return Duration.between(
                        table.rows() == 0
                                ? now
                                : context.namespace().bufferedSince().getOrDefault(table, now),
                        now)
                .toSeconds();
    }

    private long threshold(int index) {
        return new ProxyArguments(table.schema().clause()).number(index);
    }

    /** Without a destination the rows are discarded. */
    private void send(List<Block> pieces) {
        for (TableName destination : new ProxyArguments(table.schema().clause()).tables(context.namespace())) {
            if (context.namespace().find(destination).isPresent()) {
                new Insertion(context.with(SessionSettings.DEFAULTS), Optional::empty)
                        .into(destination)
                        .insert(pieces);
            }
        }
    }
}
