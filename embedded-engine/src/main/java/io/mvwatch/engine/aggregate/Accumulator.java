package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.column.Column;
import java.util.List;

/** The running states of one aggregate for groups numbered from 0. */
public interface Accumulator {
    /** Adds each row of the flat {@code arguments} to its group, which is below {@code groupCount}. */
    void add(List<Column> arguments, int[] groups, int groupCount);

    /**
     * One result for each group, also for those that saw no row. More rows may be added afterwards,
     * unless the results are states.
     */
    Column result(int groupCount);

    /** Roughly the memory that the states hold; it is asked after every block. */
    long byteSize();
}
