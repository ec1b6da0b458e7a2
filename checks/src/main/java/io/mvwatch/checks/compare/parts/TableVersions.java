package io.mvwatch.checks.compare.parts;

import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.engine.sql.TableName;
import java.util.Map;
import java.util.Optional;

/** For every table of a node, a figure that changes with any of its parts. One query reads them all. */
public final class TableVersions {
    private record Version(String database, String table, String version) {}

    private final Lineage lineage;
    private final Map<TableName, String> versions;

    private TableVersions(Lineage lineage, Map<TableName, String> versions) {
        this.lineage = lineage;
        this.versions = versions;
    }

    public static TableVersions read(Connection connection, Lineage lineage) {
        return new TableVersions(
                lineage,
                connection.rows("""
                        SELECT database, table, toString(sum(cityHash64(name, rows, toUnixTimestamp(modification_time)))) AS version
                        FROM system.parts WHERE active AND database != 'system' GROUP BY database, table""", Version.class).stream()
                        .collect(toMap(row -> new TableName(row.database(), row.table()), Version::version)));
    }

    /** Empty for a table whose rows can change without its parts. */
    public Optional<String> of(TableName name) {
        return lineage.schema()
                .table(name)
                .filter(table ->
                        table.kind().hasParts() || table.kind().keepsNoRows() || table.kind() == TableKind.VIEW)
                .map(table -> table.uuid() + table.definition() + versions.getOrDefault(name, ""));
    }
}
