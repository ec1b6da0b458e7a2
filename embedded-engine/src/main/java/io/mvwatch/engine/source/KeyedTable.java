package io.mvwatch.engine.source;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.util.List;

/** Rows that are looked up by key: a dictionary, or a table of the Join engine. */
public interface KeyedTable {

    /** The types of the values that {@link #find} takes, with the point in a range last. */
    List<DataType> keyTypes();

    /** Whether the last key is a point in a range. */
    default boolean hasRange() {
        return false;
    }

    List<Field> attributes();

    /** An attribute's value for a key that is absent, as one row. */
    Column absent(Field attribute);

    /** The rows, which stay the same for one statement. The first call may load them. */
    Block rows();

    /** For each key its position among the {@link #rows}, or -1. A key with a NULL in it is absent. */
    int[] find(List<Column> keys, int count);

    /** Loads the rows now, if that is possible and has not happened yet. */
    default void preload() {}
}
