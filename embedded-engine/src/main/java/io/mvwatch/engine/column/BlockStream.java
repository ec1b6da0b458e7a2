package io.mvwatch.engine.column;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Blocks that are read once, in order. */
@FunctionalInterface
public interface BlockStream extends AutoCloseable {
    /** The next block, or null at the end. */
    @Nullable
    Block next();

    @Override
    default void close() {}

    static BlockStream of(List<Block> blocks) {
        Iterator<Block> rest = blocks.iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }

    /** This stream with each block changed; closing it closes this one. */
    default BlockStream map(UnaryOperator<Block> change) {
        BlockStream source = this;
        return new BlockStream() {
            @Override
            public @Nullable Block next() {
                Block block = source.next();
                return block == null ? null : change.apply(block);
            }

            @Override
            public void close() {
                source.close();
            }
        };
    }

    /** This stream without empty blocks, and with larger ones cut to so many rows; closing it closes this one. */
    default BlockStream inPieces(int rows) {
        BlockStream source = this;
        return new BlockStream() {
            private @Nullable Block block;
            private int position;

            @Override
            public @Nullable Block next() {
                while (block == null || position == block.rows()) {
                    block = source.next();
                    position = 0;
                    if (block == null) {
                        return null;
                    }
                }
                int from = position;
                position += Math.min(rows, block.rows() - from);
                return block.slice(from, position);
            }

            @Override
            public void close() {
                source.close();
            }
        };
    }

    /** Hands over every remaining block, then closes the stream. */
    default void forEach(Consumer<Block> action) {
        try (BlockStream stream = this) {
            for (Block block = stream.next(); block != null; block = stream.next()) {
                action.accept(block);
            }
        }
    }

    /** Every remaining block; closes the stream. */
    default List<Block> toList() {
        List<Block> blocks = new ArrayList<>();
        forEach(blocks::add);
        return blocks;
    }
}
