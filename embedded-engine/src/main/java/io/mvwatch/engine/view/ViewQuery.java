package io.mvwatch.engine.view;

import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.Optional;

/** The query of a materialized view, the database that was current when it was written, and the columns that the view shows. */
public record ViewQuery(Query query, String database, List<Field> columns) {
    /** The table whose inserts the query is meant for. */
    public Optional<TableName> source() {
        return Queries.source(query).map(Relation.Table::name);
    }
}
