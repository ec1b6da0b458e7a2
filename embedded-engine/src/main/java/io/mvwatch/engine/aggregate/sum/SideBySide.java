package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import java.util.List;
import java.util.function.BinaryOperator;

/** Two aggregates of the same rows, whose results make one. */
record SideBySide(GroupStates first, GroupStates second, BinaryOperator<Column> combine) implements GroupStates {
    @Override
    public void grow(int capacity) {
        first.grow(capacity);
        second.grow(capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        first.add(arguments, groups);
        second.add(arguments, groups);
    }

    @Override
    public void merge(int group, BinaryInput input) {
        first.merge(group, input);
        second.merge(group, input);
    }

    @Override
    public void write(int group, BinaryOutput output) {
        first.write(group, output);
        second.write(group, output);
    }

    @Override
    public Column result(int groupCount) {
        return combine.apply(first.result(groupCount), second.result(groupCount));
    }

    @Override
    public long byteSize() {
        return first.byteSize() + second.byteSize();
    }
}
