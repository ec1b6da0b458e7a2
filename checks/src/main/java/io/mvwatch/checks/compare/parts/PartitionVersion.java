package io.mvwatch.checks.compare.parts;

/** The state of one partition of a table, in figures that inserts, mutations and drops change and merges do not. */
public record PartitionVersion(
        String table, String partition, long firstBlock, long lastBlock, long mutation, long rows) {
    PartitionVersion with(PartitionVersion other) {
        return new PartitionVersion(
                table,
                partition,
                Math.min(firstBlock, other.firstBlock),
                Math.max(lastBlock, other.lastBlock),
                Math.max(mutation, other.mutation),
                rows + other.rows);
    }
}
