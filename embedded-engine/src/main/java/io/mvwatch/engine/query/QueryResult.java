package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.type.Field;
import java.util.List;

/** A running query. Read its blocks to the end, or close them. */
public final class QueryResult {
    private final List<Field> fields;
    private final BlockStream blocks;
    private final MemoryBudget memory;

    private final long leastRows;

    QueryResult(List<Field> fields, BlockStream blocks, MemoryBudget memory, long leastRows) {
        this.leastRows = leastRows;
        this.fields = fields;
        this.blocks = blocks;
        this.memory = memory;
    }

    public List<Field> fields() {
        return fields;
    }

    /** The rows. Blocks may be empty, and may hold constant and dictionary columns. */
    public BlockStream blocks() {
        return blocks;
    }

    /** How many rows it is sure to give. */
    public long leastRows() {
        return leastRows;
    }

    /** All rows as one flat block, within the query's memory limit. */
    public Block toBlock() {
        return memory.reserve("The result").collect(fields, blocks);
    }
}
