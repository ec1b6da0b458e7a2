package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Runs;
import java.util.Arrays;
import java.util.List;

/** Sums of floats, added in the order of the rows. */
final class DoubleSums implements GroupStates {
    private double[] sums = new double[0];

    @Override
    public void grow(int capacity) {
        sums = Arrays.copyOf(sums, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        double[] values = ((DoubleColumn) arguments.get(0)).values();
        if (Runs.seemLong(groups)) {
            for (int from = 0, to; from < groups.length; from = to) {
                to = Runs.end(groups, from);
                sums[groups[from]] = plus(sums[groups[from]], values, from, to);
            }
        } else {
            for (int row = 0; row < groups.length; row++) {
                sums[groups[row]] += values[row];
            }
        }
    }

    /** In a register, a sum need not wait for the memory after each row. */
    private static double plus(double start, double[] values, int from, int to) {
        double sum = start;
        for (int row = from; row < to; row++) {
            sum += values[row];
        }
        return sum;
    }

    @Override
    public void merge(int group, BinaryInput input) {
        sums[group] += input.readDouble();
    }

    @Override
    public void write(int group, BinaryOutput output) {
        output.writeDouble(sums[group]);
    }

    @Override
    public Column result(int groupCount) {
        return new DoubleColumn(Arrays.copyOf(sums, groupCount));
    }

    @Override
    public long byteSize() {
        return (long) Double.BYTES * sums.length;
    }
}
