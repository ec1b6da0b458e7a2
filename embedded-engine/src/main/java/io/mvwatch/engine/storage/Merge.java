package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;

/** Merges rows as their table's engine does. Older rows come first. */
final class Merge {
    private Merge() {}

    static Block of(Block rows, Computations computations, Occasion occasion) {
        SortedRows sorted = SortedRows.of(rows, computations);
        Block block = sorted.block();
        TableSchema schema = computations.schema();
        return switch (schema.engine()) {
            case MERGE_TREE, MEMORY, LOG, NULL, KAFKA -> block;
            case SUMMING -> new Combination(block, sorted.keyStarts(), schema).summed();
            case AGGREGATING -> new Combination(block, sorted.keyStarts(), schema).aggregated();
            case REPLACING -> block.take(new Survivors(block, sorted.keyStarts(), schema).newest(occasion));
            case COLLAPSING -> block.take(new Survivors(block, sorted.keyStarts(), schema).uncancelled(occasion));
            case VERSIONED_COLLAPSING -> block.take(new Survivors(block, sorted.keyStarts(), schema).unpaired());
        };
    }
}
