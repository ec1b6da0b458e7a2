package io.mvwatch.checks.catalog;

import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view.
 *
 * @param definition the DDL with secrets masked
 * @param queryText the query as the server stores it
 * @param query absent if mvwatch's parser cannot read it
 * @param source the table that the query reads first, whose inserts trigger an incremental view
 * @param columns the outputs as they were when the view was created
 * @param changedAt when the definition was last written; not a creation time, as a comment moves it too
 */
public record MaterializedView(
        TableName name,
        String definition,
        String queryText,
        @Nullable Query query,
        @Nullable TableName source,
        TableName target,
        boolean hasInnerTable,
        @Nullable RefreshClause refresh,

        List<ColumnInfo> columns,
        Instant changedAt,
        boolean detached) {
    public boolean refreshable() {
        return refresh != null;
    }
}
