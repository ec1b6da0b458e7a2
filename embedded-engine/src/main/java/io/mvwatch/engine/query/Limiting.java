package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import org.jspecify.annotations.Nullable;

/** LIMIT: stops reading as soon as it has its rows. */
final class Limiting implements BlockStream {
    private final BlockStream input;
    private long toSkip;
    private long toGive;

    Limiting(BlockStream input, long offset, long count) {
        this.input = input;
        this.toSkip = offset;
        this.toGive = count;
    }

    @Override
    public @Nullable Block next() {
        Block block = toGive == 0 ? null : input.next();
        if (block == null) {
            return null;
        }
        int skipped = (int) Math.min(toSkip, block.rows());
        int given = (int) Math.min(toGive, block.rows() - skipped);
        toSkip -= skipped;
        toGive -= given;
        return block.slice(skipped, skipped + given);
    }

    @Override
    public void close() {
        input.close();
    }
}
