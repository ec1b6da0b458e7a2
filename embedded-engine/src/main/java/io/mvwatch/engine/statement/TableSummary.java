package io.mvwatch.engine.statement;

import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as it is now.
 *
 * @param definition its CREATE, with every name qualified and every column typed
 * @param storage the table's definition, or that of a view's inner table; null for other views
 * @param rows the stored rows, merged or not; for a Kafka table, those that wait for a view
 * @param triggers the views that an insert into it runs
 * @param loadedFrom the tables of this engine that a dictionary is filled from
 */
public record TableSummary(
        TableName name,
        Statement.Definition definition,
        List<TableColumn> columns,
        @Nullable TableSchema storage,
        long rows,
        List<TableName> triggers,
        List<TableName> loadedFrom) {}
