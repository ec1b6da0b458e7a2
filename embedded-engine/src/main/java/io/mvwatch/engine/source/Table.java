package io.mvwatch.engine.source;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.Optional;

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

    /** Whether FINAL is allowed, so that the setting {@code final} applies. */
    default boolean takesFinal() {
        throw new UnsupportedException("the setting final for this table");
    }

    /** The only strictness and kind, such as ANY LEFT, with which a table of the Join engine can be joined. */
    default Optional<String> onlyJoin() {
        return Optional.empty();
    }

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
