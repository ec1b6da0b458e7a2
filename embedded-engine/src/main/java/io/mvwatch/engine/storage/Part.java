package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one insert or merge left in one partition. It has the columns that its table had then;
 * those added later are computed when it is read.
 */
final class Part {
    private List<Block> blocks;
    private boolean sorted;
    private final long byteSize;
    private final @Nullable PartName name;

    /** Sorting rows that no merge folds can wait until somebody reads them. */
    Part(List<Block> blocks, boolean sorted, @Nullable PartName name) {
        this.name = name;
        this.blocks = blocks;
        this.sorted = sorted;
        this.byteSize = blocks.stream().mapToLong(Block::byteSize).sum();
    }

    static Part of(Block sortedRows) {
        return new Part(List.of(sortedRows), true, null);
    }

    /** Null where the engine does not know what ClickHouse calls it. */
    @Nullable
    PartName name() {
        return name;
    }

    long byteSize() {
        return byteSize;
    }

    long rows() {
        return blocks.stream().mapToLong(Block::rows).sum();
    }

    List<Block> unordered() {
        return blocks;
    }

    List<Block> blocks(Computations computations) {
        if (!sorted) {
            blocks = List.of(SortedRows.of(Block.concat(blocks.get(0).fields(), blocks), computations)
                    .block());
            sorted = true;
        }
        return blocks;
    }

    Block block(Computations computations) {
        return Block.concat(blocks.get(0).fields(), blocks(computations));
    }
}
