package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The state of quantileExactWeighted: the total weight of each value. */
final class WeightedValues implements GroupState {
    private static final int BYTES_PER_ENTRY = 96;

    private final DataType type;
    private final ValueCodec codec;
    private final Levels levels;
    private final SortedMap<Object, Long> weights;

    WeightedValues(DataType type, ValueCodec codec, Levels levels) {
        this.type = type;
        this.codec = codec;
        this.levels = levels;
        this.weights = new TreeMap<>(Values.order(type));
    }

    @Override
    public void add(List<Column> arguments, int row) {
        if (!type.isFloat() || !Double.isNaN(arguments.get(0).getDouble(row))) {
            weights.merge(Values.copy(arguments.get(0), row), arguments.get(1).getLong(row), Long::sum);
        }
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            weights.merge(Values.read(codec, input), input.readUnsigned(Long.BYTES), Long::sum);
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(weights.size());
        weights.forEach((value, weight) -> {
            codec.write(value, output);
            output.write(weight, Long.BYTES);
        });
    }

    @Override
    public void finish(ColumnBuilder output) {
        double total =
                weights.values().stream().mapToDouble(Numbers::unsignedToDouble).sum();
        levels.append(
                levels.values().stream()
                        .map(level ->
                                weights.isEmpty() ? levels.absent(type) : atWeight(weights, Math.ceil(total * level)))
                        .toList(),
                output);
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_ENTRY * weights.size();
    }

    static <T> T atWeight(SortedMap<T, Long> weights, double threshold) {
        double seen = 0;
        for (Map.Entry<T, Long> entry : weights.entrySet()) {
            seen += Numbers.unsignedToDouble(entry.getValue());
            if (seen >= threshold) {
                return entry.getKey();
            }
        }
        return weights.lastKey();
    }
}
