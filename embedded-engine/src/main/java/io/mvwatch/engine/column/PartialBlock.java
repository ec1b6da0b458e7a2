package io.mvwatch.engine.column;

import java.util.Map;

/** Rows of an insert in which some cells were left out; for each such column, {@code omitted} marks the rows. */
public record PartialBlock(Block block, Map<String, boolean[]> omitted) {
    public static PartialBlock of(Block block) {
        return new PartialBlock(block, Map.of());
    }
}
