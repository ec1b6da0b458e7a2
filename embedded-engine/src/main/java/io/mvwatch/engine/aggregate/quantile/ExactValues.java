package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** The state of quantileExact and its kin: every value. */
final class ExactValues implements GroupState {
    /** Which of the sorted values stands for a level. */
    interface Rank {
        int of(double level, int count);
    }

    private static final int BYTES_PER_VALUE = 28;

    private final DataType type;
    private final ValueCodec codec;
    private final Levels levels;
    private final Rank rank;
    private final List<Object> values = new ArrayList<>();

    ExactValues(DataType type, ValueCodec codec, Levels levels, Rank rank) {
        this.type = type;
        this.codec = codec;
        this.levels = levels;
        this.rank = rank;
    }

    @Override
    public void add(List<Column> arguments, int row) {
        if (!type.isFloat() || !Double.isNaN(arguments.get(0).getDouble(row))) {
            values.add(Values.copy(arguments.get(0), row));
        }
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            values.add(Values.read(codec, input));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(values.size());
        values.forEach(value -> codec.write(value, output));
    }

    @Override
    public void finish(ColumnBuilder output) {
        sorted();
        levels.append(
                levels.values().stream()
                        .map(level -> values.isEmpty()
                                ? levels.absent(type)
                                : values.get(Math.min(values.size() - 1, rank.of(level, values.size()))))
                        .toList(),
                output);
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_VALUE * values.size();
    }

    List<Object> sorted() {
        values.sort(Values.order(type));
        return values;
    }
}
