package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import java.util.Arrays;
import java.util.List;

/** The number of rows in each group. */
final class Counts implements GroupStates {
    private long[] counts = new long[0];

    @Override
    public void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        for (int group : groups) {
            counts[group]++;
        }
    }

    @Override
    public void merge(int group, BinaryInput input) {
        counts[group] += input.readVariable();
    }

    @Override
    public void write(int group, BinaryOutput output) {
        output.writeVariable(counts[group]);
    }

    @Override
    public Column result(int groupCount) {
        return new LongColumn(Arrays.copyOf(counts, groupCount));
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * counts.length;
    }
}
