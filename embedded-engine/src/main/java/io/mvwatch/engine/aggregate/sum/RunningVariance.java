package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Welford's variance, which does not lose its digits where the mean is large. */
final class RunningVariance implements GroupState {
    private static final double SIMILAR_WITHIN = 0.001;
    private static final long LARGE_COUNT = 10_000;

    private final int correction;
    private final DoubleUnaryOperator finish;
    private double count;
    private double mean;
    private double squares;

    RunningVariance(int correction, DoubleUnaryOperator finish) {
        this.correction = correction;
        this.finish = finish;
    }

    @Override
    public void add(List<Column> arguments, int row) {
        double value = arguments.get(0).getDouble(row);
        double delta = value - mean;
        mean += delta / ++count;
        squares += delta * (value - mean);
    }

    @Override
    public void merge(BinaryInput input) {
        double theirCount = (double) input.readVariable();
        double theirMean = input.readDouble();
        double theirSquares = input.readDouble();
        double total = count + theirCount;
        if (total == 0) {
            return;
        }
        double delta = mean - theirMean;
        double smaller = Math.min(count, theirCount);
        boolean similar = smaller > LARGE_COUNT && 1 - smaller / Math.max(count, theirCount) < SIMILAR_WITHIN;
        mean = similar ? (theirCount * theirMean + count * mean) / total : theirMean + delta * (count / total);
        squares += theirSquares + delta * delta * (count * theirCount / total);
        count = total;
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable((long) count);
        output.writeDouble(mean);
        output.writeDouble(squares);
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendDouble(
                count <= correction
                        ? Double.POSITIVE_INFINITY
                        : count == 1 ? 0 : finish.applyAsDouble(squares / (count - correction)));
    }

    @Override
    public long byteSize() {
        return 3L * Double.BYTES;
    }
}
