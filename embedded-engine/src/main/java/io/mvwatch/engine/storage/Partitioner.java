package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tells which partition rows belong to, and which partitions a statement names. */
public record Partitioner(Computations computations) {
    /** The rows of each partition, in their order; the partitions are in the order of their first rows. */
    Map<PartitionKey, List<Block>> split(List<Block> blocks) {
        Map<PartitionKey, List<Block>> partitions = new LinkedHashMap<>();
        for (Block block : blocks) {
            if (key().isEmpty()) {
                partitions
                        .computeIfAbsent(PartitionKey.ALL, all -> new ArrayList<>())
                        .add(block);
                continue;
            }
            KeyIndex index = new KeyIndex(types());
            int[] groups = index.add(
                    key().stream()
                            .map(part -> computations.evaluate(part, block))
                            .toList(),
                    block.rows());
            List<Column> values = index.keys();
            int[][] members = members(groups, index.size());
            for (int group = 0; group < members.length; group++) {
                partitions
                        .computeIfAbsent(PartitionKey.of(types(), values, group), found -> new ArrayList<>())
                        .add(members.length == 1 ? block : block.take(members[group]));
            }
        }
        return partitions;
    }

    private static int[][] members(int[] groups, int count) {
        int[] sizes = new int[count];
        for (int group : groups) {
            sizes[group]++;
        }
        int[][] members = new int[count][];
        Arrays.setAll(members, group -> new int[sizes[group]]);
        for (int row = groups.length - 1; row >= 0; row--) {
            members[groups[row]][--sizes[groups[row]]] = row;
        }
        return members;
    }

    /** The partitions that {@code PARTITION value}, {@code PARTITION ID} or {@code PARTITION ALL} means. */
    public Predicate<PartitionKey> named(Alteration.Partition partition) {
        if (partition.value() != null) {
            return valued(partition.value())::equals;
        }
        return found -> {
            if (partition.id() != null && !found.isRealId()) {
                throw new UnsupportedException(
                        "PARTITION ID for a key that is not made of integers, dates and strings");
            }
            return partition.id() == null || found.id().equals(partition.id());
        };
    }

    private PartitionKey valued(Expression value) {
        List<Expression> parts = Expressions.tupleElements(value);
        List<DataType> types = types();
        if (parts.size() != types.size()) {
            throw new ExecutionException("The partition key has " + types.size() + " values, not " + parts.size());
        }
        Block oneRow = new Block(List.of(), List.of(), 1);
        return PartitionKey.of(
                types,
                IntStream.range(0, parts.size())
                        .mapToObj(i -> computations.evaluate(parts.get(i), oneRow, types.get(i)))
                        .toList(),
                0);
    }

    private List<Expression> key() {
        return computations.schema().clause().partitionKey();
    }

    private List<DataType> types() {
        return key().stream().map(part -> computations.compile(part).type()).toList();
    }
}
