package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** Hears of each run of an incremental view. */
public interface ViewObserver {
    /** The view has made {@code outputRows} rows of one inserted block, given in pieces. */
    void ran(TableName view, List<Block> block, long outputRows);

    /** The view cannot write, and takes no further part in this insert. */
    void failed(TableName view, EngineException error);
}
