package io.mvwatch.engine.source;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.type.Field;
import java.util.List;

/** Anything that a query can read. */
public interface Table {
    /** Every column that a query may name. */
    List<Field> columns();

    /** Whether {@code *} includes a column; MATERIALIZED, ALIAS and virtual ones are left out. */
    default boolean inAsterisk(String column) {
        return true;
    }

    /**
     * Blocks of any size that hold at least the named columns, in any order. With no names they need
     * only their number of rows. The query closes the stream.
     */
    BlockStream read(List<String> columns, boolean isFinal);

    /** A table of these blocks. */
    static Table of(List<Field> fields, List<Block> blocks) {
        return new Table() {
            @Override
            public List<Field> columns() {
                return fields;
            }

            @Override
            public BlockStream read(List<String> columns, boolean isFinal) {
                return BlockStream.of(blocks);
            }
        };
    }
}
