package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import java.util.List;

/** The state of one group, for an aggregate whose states do not fit into primitive arrays. */
public interface GroupState {
    void add(List<Column> arguments, int row);

    void merge(BinaryInput input);

    void write(BinaryOutput output);

    /** Appends the result. More rows may be added afterwards. */
    void finish(ColumnBuilder output);

    long byteSize();
}
