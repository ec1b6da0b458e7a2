package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import java.util.ArrayList;
import java.util.List;

/** The state of groupArrayLast: a ring of the latest values, which is listed from its first slot and not from its oldest value. */
final class LastValues implements GroupState {
    private final ValueCodec codec;
    private final int limit;
    private final List<Object> ring = new ArrayList<>();
    private long seen;

    LastValues(ValueCodec codec, int limit) {
        this.codec = codec;
        this.limit = limit;
    }

    @Override
    public void add(List<Column> arguments, int row) {
        keep(Values.copy(arguments.get(0), row));
    }

    private void keep(Object value) {
        if (ring.size() < limit) {
            ring.add(value);
        } else {
            ring.set((int) (seen % limit), value);
        }
        seen++;
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            keep(Values.read(codec, input));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(ring.size());
        ring.forEach(value -> codec.write(value, output));
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendValue(ring);
    }

    @Override
    public long byteSize() {
        return Values.byteSize(ring);
    }
}
