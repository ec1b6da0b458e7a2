package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a statement gives, and the FORMAT that it names. Read the blocks before the next statement runs. */
public record Result(
        List<Field> fields, BlockStream blocks, @Nullable String format) {
    /** The remaining rows as one flat block. */
    public Block toBlock() {
        return Block.concat(fields, blocks.toList());
    }
}
