package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Rows;

/** Merges rows as their table's engine does. Older rows come first. */
final class Merge {
    private Merge() {}

    static Block of(Block rows, Computations computations, Occasion occasion) {
        SortedRows sorted = SortedRows.of(rows, computations);
        Block block = sorted.block();
        TableSchema schema = computations.schema();
        return switch (schema.engine()) {
            case MERGE_TREE, MEMORY, LOG, NULL, KAFKA, DISTRIBUTED, BUFFER, MERGE, JOIN, DICTIONARY, EXTERNAL -> block;
            case SUMMING -> combination(sorted, block, schema).summed();
            case AGGREGATING -> combination(sorted, block, schema).aggregated();
            case REPLACING -> block.take(new Survivors(block, sorted.keyStarts(), schema).newest(occasion));
            case COLLAPSING -> block.take(new Survivors(block, sorted.keyStarts(), schema).uncancelled(occasion));
            case VERSIONED_COLLAPSING -> block.take(new Survivors(block, sorted.keyStarts(), schema).unpaired());
        };
    }

    /** Under an empty sorting key ClickHouse combines no two rows. */
    private static Combination combination(SortedRows sorted, Block block, TableSchema schema) {
        return new Combination(
                block, schema.sortingKey().isEmpty() ? Rows.range(0, block.rows() + 1) : sorted.keyStarts(), schema);
    }
}
