package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@link GroupState} for each group, made when it is first needed. */
final class ObjectStates implements GroupStates {
    private final DataType resultType;
    private final Supplier<GroupState> factory;
    private final SizeGauge gauge = new SizeGauge();
    private @Nullable GroupState[] states = new GroupState[0];

    ObjectStates(DataType resultType, Supplier<GroupState> factory) {
        this.resultType = resultType;
        this.factory = factory;
    }

    @Override
    public void grow(int capacity) {
        states = Arrays.copyOf(states, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        for (int row = 0; row < groups.length; row++) {
            state(groups[row]).add(arguments, row);
        }
        gauge.count(groups.length);
    }

    @Override
    public void merge(int group, BinaryInput input) {
        state(group).merge(input);
        gauge.count(1);
    }

    @Override
    public void write(int group, BinaryOutput output) {
        state(group).write(output);
    }

    @Override
    public Column result(int groupCount) {
        ColumnBuilder output = ColumnBuilder.of(resultType);
        for (int group = 0; group < groupCount; group++) {
            state(group).finish(output);
        }
        return output.build();
    }

    @Override
    public long byteSize() {
        return gauge.read(states, GroupState::byteSize);
    }

    private GroupState state(int group) {
        GroupState state = states[group];
        if (state == null) {
            state = factory.get();
            states[group] = state;
        }
        return state;
    }
}
