package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.IntegerType;
import java.util.Arrays;
import java.util.List;

/** Sums that wrap around at the width of their type. */
final class LongSums implements GroupStates {
    private final IntegerType type;
    private long[] sums = new long[0];

    LongSums(IntegerType type) {
        this.type = type;
    }

    @Override
    public void grow(int capacity) {
        sums = Arrays.copyOf(sums, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        long[] values = ((LongColumn) arguments.get(0)).values();
        for (int row = 0; row < groups.length; row++) {
            sums[groups[row]] += values[row];
        }
    }

    @Override
    public void merge(int group, BinaryInput input) {
        sums[group] += input.readUnsigned(type.bits() / Byte.SIZE);
    }

    @Override
    public void write(int group, BinaryOutput output) {
        output.write(sums[group], type.bits() / Byte.SIZE);
    }

    @Override
    public Column result(int groupCount) {
        long[] results = new long[groupCount];
        for (int group = 0; group < groupCount; group++) {
            results[group] = type.wrap(sums[group]);
        }
        return new LongColumn(results);
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * sums.length;
    }
}
