package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import java.util.List;

/** The running states of one aggregate for groups numbered from 0. */
public interface GroupStates {
    /** Makes room for the groups below {@code capacity}, which never shrinks. */
    void grow(int capacity);

    /** Adds each row of the flat {@code arguments} to its group. */
    void add(List<Column> arguments, int[] groups);

    /** Reads one serialized state and merges it into a group. */
    void merge(int group, BinaryInput input);

    void write(int group, BinaryOutput output);

    Column result(int groupCount);

    long byteSize();
}
