package io.mvwatch.engine.view;

import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.type.Field;
import java.util.List;

/** What a name in a database stands for. */
public sealed interface Entry permits Entry.Stored, Entry.PlainView, MaterializedView, Dictionary {
    /** A table. */
    record Stored(StoredTable table) implements Entry {}

    /** A stored query; {@code database} was the current one when it was made. With query parameters it has no columns. */
    record PlainView(List<Field> columns, Query query, String database) implements Entry {}
}
