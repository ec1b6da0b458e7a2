package io.mvwatch.checks.slice;

/** The state of one partition of a table, in figures that inserts, mutations and drops change and merges do not. */
public record Mark(String table, String partition, long firstBlock, long lastBlock, long mutation, long rows) {
    Mark with(Mark other) {
        return new Mark(
                table,
                partition,
                Math.min(firstBlock, other.firstBlock),
                Math.max(lastBlock, other.lastBlock),
                Math.max(mutation, other.mutation),
                rows + other.rows);
    }
}
