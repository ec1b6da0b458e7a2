package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import java.util.List;

/** The states of another aggregate, for one that changes only what goes in or comes out. */
public abstract class ForwardingStates implements GroupStates {
    private final GroupStates inner;

    protected ForwardingStates(GroupStates inner) {
        this.inner = inner;
    }

    @Override
    public void grow(int capacity) {
        inner.grow(capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        inner.add(arguments, groups);
    }

    @Override
    public void merge(int group, BinaryInput input) {
        inner.merge(group, input);
    }

    @Override
    public void write(int group, BinaryOutput output) {
        inner.write(group, output);
    }

    @Override
    public Column result(int groupCount) {
        return inner.result(groupCount);
    }

    @Override
    public long byteSize() {
        return inner.byteSize();
    }
}
