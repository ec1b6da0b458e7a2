package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The window functions that rank a row or fetch a value from another. */
record Positions(Frames frames, List<Column> arguments) {
    /** {@code name} is in lower case, without underscores. */
    Column compute(String name, DataType type) {
        Frames.Runs partitions = frames.partitions();
        Frames.Runs peers = frames.peers();
        return switch (name) {
            case "rownumber" -> numbers(row -> row - partitions.start(row) + 1);
            case "rank" -> numbers(row -> peers.start(row) - partitions.start(row) + 1);
            case "denserank" -> denseRanks();
            case "ntile" ->
                numbers(row -> bucket(row - partitions.start(row), partitions.end(row) - partitions.start(row)));
            case "percentrank" -> shares(row -> peers.start(row) - partitions.start(row), 1);
            case "cumedist" -> shares(row -> peers.end(row) - partitions.start(row), 0);
            case "lag" -> fetch(type, row -> row, -1, partitions::start, partitions::end);
            case "lead" -> fetch(type, row -> row, 1, partitions::start, partitions::end);
            case "laginframe" -> fetch(type, row -> row, -1, frames::start, frames::end);
            case "leadinframe" -> fetch(type, row -> row, 1, frames::start, frames::end);
            case "nthvalue" -> fetch(type, this::beforeFrame, 1, frames::start, frames::end);
            default -> throw new UnsupportedException("window function " + name);
        };
    }

    private Column numbers(IntUnaryOperator number) {
        return new LongColumn(
                IntStream.range(0, frames.size()).mapToLong(number::applyAsInt).toArray());
    }

    private Column denseRanks() {
        long[] ranks = new long[frames.size()];
        for (int row = 0; row < ranks.length; row++) {
            ranks[row] = row == frames.partitions().start(row)
                    ? 1
                    : ranks[row - 1] + (row == frames.peers().start(row) ? 1 : 0);
        }
        return new LongColumn(ranks);
    }

    /** The first buckets take one row more than the rest. */
    private int bucket(int position, int size) {
        int buckets = (int) Math.min(size, arguments.get(0).getLong(0));
        int small = size / buckets;
        int inLargeBuckets = size % buckets * (small + 1);
        return 1
                + (position < inLargeBuckets
                        ? position / (small + 1)
                        : size % buckets + (position - inLargeBuckets) / small);
    }

    private Column shares(IntUnaryOperator count, int rowsLeftOut) {
        return new DoubleColumn(IntStream.range(0, frames.size())
                .mapToDouble(row -> (double) count.applyAsInt(row)
                        / Math.max(
                                1,
                                frames.partitions().end(row)
                                        - frames.partitions().start(row)
                                        - rowsLeftOut))
                .toArray());
    }

    private int beforeFrame(int row) {
        if (arguments.get(1).getLong(row) == 0) {
            throw new ExecutionException("The function nth_value counts from 1");
        }
        return frames.start(row) - 1;
    }

    private Column fetch(
            DataType type, IntUnaryOperator origin, int direction, IntUnaryOperator start, IntUnaryOperator end) {
        ColumnBuilder values = ColumnBuilder.of(type);
        for (int row = 0; row < frames.size(); row++) {
            long offset = arguments.get(1).getLong(row);
            if (offset < 0) {
                throw new ExecutionException("The offset of a window function cannot be negative");
            }
            long target = origin.applyAsInt(row) + direction * Math.min(offset, Integer.MAX_VALUE);
            boolean inside = target >= start.applyAsInt(row) && target < end.applyAsInt(row);
            values.append(arguments.get(inside ? 0 : 2), inside ? (int) target : row);
        }
        return values.build();
    }
}
