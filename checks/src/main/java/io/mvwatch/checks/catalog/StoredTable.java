package io.mvwatch.checks.catalog;

import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A row of {@code system.tables}; {@code changedAt} is in seconds since 1970. */
public record StoredTable(
        String database,
        String name,
        String uuid,
        String engine,
        String ddl,
        String queryText,
        long changedAt,
        List<String> triggerDatabases,
        List<String> triggerNames,
        List<String> loadedFromDatabases,
        List<String> loadedFromNames,
        boolean detached) {

    TableName tableName() {
        return new TableName(database, name);
    }

    Set<TableName> triggers() {
        return names(triggerDatabases, triggerNames);
    }

    /** The tables that must be loaded before this one: for a dictionary, those that it is filled from. */
    Set<TableName> loadedFrom() {
        return names(loadedFromDatabases, loadedFromNames);
    }

    private static Set<TableName> names(List<String> databases, List<String> tables) {
        return IntStream.range(0, tables.size())
                .mapToObj(index -> new TableName(databases.get(index), tables.get(index)))
                .collect(Collectors.toSet());
    }
}
