package io.mvwatch.migrations.rows;

import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** A file of rows that the user gives for a table, which is named as the user typed it. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record SuppliedRows(String table, String file, byte[] content) {
    boolean isFor(TableName name) {
        return List.of(name.toString(), name.sql(), name.name()).contains(table);
    }
}
