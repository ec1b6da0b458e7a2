package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.type.DataType;
import java.util.List;

/** The state of quantileExactInclusive and quantileExactExclusive, which interpolate as spreadsheets do. */
record InterpolatedValues(ExactValues exact, DataType type, Levels levels, boolean inclusive) implements GroupState {
    @Override
    public void add(List<Column> arguments, int row) {
        exact.add(arguments, row);
    }

    @Override
    public void merge(BinaryInput input) {
        exact.merge(input);
    }

    @Override
    public void write(BinaryOutput output) {
        exact.write(output);
    }

    @Override
    public void finish(ColumnBuilder output) {
        ColumnBuilder sorted = ColumnBuilder.of(type);
        exact.sorted().forEach(sorted::appendValue);
        double[] values = Numbers.doubles(type, sorted.build());
        levels.append(levels.values().stream().map(level -> at(values, level)).toList(), output);
    }

    private double at(double[] values, double level) {
        if (values.length == 0) {
            return Double.NaN;
        }
        double position = inclusive ? level * (values.length - 1) + 1 : level * (values.length + 1);
        int whole = (int) position;
        if (whole < 1 || whole >= values.length) {
            return values[whole < 1 ? 0 : values.length - 1];
        }
        return values[whole - 1] + (position - whole) * (values[whole] - values[whole - 1]);
    }

    @Override
    public long byteSize() {
        return exact.byteSize();
    }
}
