package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The blocks of streams that are opened one after another, cut to a size that fits the CPU's cache. */
final class Pieces implements BlockStream {
    static final int ROWS = 8192;

    private final int rows;

    private final Iterator<Supplier<BlockStream>> sources;
    private final Runnable onClose;
    private @Nullable BlockStream source;
    private @Nullable Block block;
    private int position;

    Pieces(List<Supplier<BlockStream>> sources, Runnable onClose, int rows) {
        this.rows = rows;
        this.sources = sources.iterator();
        this.onClose = onClose;
    }

    /** A stream that is opened when its first block is asked for. */
    static Pieces of(Supplier<BlockStream> source) {
        return new Pieces(List.of(source), () -> {}, ROWS);
    }

    /** A stream that holds memory until it is closed. */
    static Pieces holding(MemoryBudget.Reservation memory, Supplier<BlockStream> source) {
        return new Pieces(List.of(source), () -> memory.resize(0), ROWS);
    }

    @Override
    public @Nullable Block next() {
        while (block == null || position == block.rows()) {
            if (source == null) {
                if (!sources.hasNext()) {
                    return null;
                }
                source = sources.next().get();
            }
            block = source.next();
            position = 0;
            if (block == null) {
                closeSource();
            }
        }
        int from = position;
        position = from + Math.min(rows, block.rows() - from);
        return block.slice(from, position);
    }

    @Override
    public void close() {
        onClose.run();
        closeSource();
    }

    private void closeSource() {
        BlockStream open = source;
        source = null;
        if (open != null) {
            open.close();
        }
    }
}
