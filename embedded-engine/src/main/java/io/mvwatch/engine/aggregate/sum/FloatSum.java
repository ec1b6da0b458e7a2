package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import java.util.List;

/** A sum that stays a Float32, added in the order of the rows. */
final class FloatSum implements GroupState {
    private float sum;

    @Override
    public void add(List<Column> arguments, int row) {
        sum += (float) arguments.get(0).getDouble(row);
    }

    @Override
    public void merge(BinaryInput input) {
        sum += input.readFloat();
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeFloat(sum);
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendDouble(sum);
    }

    @Override
    public long byteSize() {
        return Long.BYTES * 2;
    }
}
