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
        boolean detached) {

    TableName tableName() {
        return new TableName(database, name);
    }

    Set<TableName> triggers() {
        return IntStream.range(0, triggerNames.size())
                .mapToObj(index -> new TableName(triggerDatabases.get(index), triggerNames.get(index)))
                .collect(Collectors.toSet());
    }

    StoredTable withUuid(String newUuid) {
        return new StoredTable(
                database, name, newUuid, engine, ddl, queryText, changedAt, triggerDatabases, triggerNames, detached);
    }
}
