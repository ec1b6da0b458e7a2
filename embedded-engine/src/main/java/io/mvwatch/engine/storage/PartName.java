package io.mvwatch.engine.storage;

import java.util.List;

/** The name of a part: its partition, the range of inserted blocks that it holds, and how often they were merged. */
record PartName(PartitionKey partition, long firstBlock, long lastBlock, int level) {
    /** The name of what parts, the oldest first, are merged into. */
    static PartName merged(List<PartName> names) {
        return new PartName(
                names.get(0).partition,
                names.get(0).firstBlock,
                names.get(names.size() - 1).lastBlock,
                1 + names.stream().mapToInt(PartName::level).max().orElseThrow());
    }

    @Override
    public String toString() {
        return partition.id() + "_" + firstBlock + "_" + lastBlock + "_" + level;
    }
}
