package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The values of a group in the order of their arrival, up to a limit. */
final class Collected implements GroupState {
    private final ValueCodec codec;
    private final Collection<Object> values;
    private final int limit;
    private final Function<List<Object>, Object> finish;
    private final UnaryOperator<List<Object>> order;
    private long bytes;

    /** With a set for {@code values}, each is kept once. They leave in the given order, and {@code finish} makes the result of them. */
    Collected(
            ValueCodec codec,
            Collection<Object> values,
            int limit,
            UnaryOperator<List<Object>> order,
            Function<List<Object>, Object> finish) {
        this.order = order;
        this.codec = codec;
        this.values = values;
        this.limit = limit;
        this.finish = finish;
    }

    @Override
    public void add(List<Column> arguments, int row) {
        keep(Values.copy(arguments.get(0), row));
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            keep(Values.read(codec, input));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(values.size());
        order.apply(new ArrayList<>(values)).forEach(value -> codec.write(value, output));
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendValue(finish.apply(order.apply(new ArrayList<>(values))));
    }

    @Override
    public long byteSize() {
        return bytes;
    }

    private void keep(Object value) {
        if (values.size() < limit && values.add(value)) {
            bytes += Values.byteSize(value);
        }
    }
}
