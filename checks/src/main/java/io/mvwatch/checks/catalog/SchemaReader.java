package io.mvwatch.checks.catalog;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a server's {@link Schema} with a fixed number of queries, and one more for each detached table. */
public final class SchemaReader {
    /** Databases of other engines proxy other systems, and listing their tables can hang. */
    private static final String OWN_DATABASES =
            "SELECT name FROM system.databases WHERE name NOT IN ('system', 'INFORMATION_SCHEMA', 'information_schema')"
                    + " AND engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay')";

    private static final String TABLES = """
            SELECT database, name, toString(uuid) AS uuid, engine, create_table_query AS ddl, as_select AS query_text,
              toUnixTimestamp(metadata_modification_time) AS changed_at,
              dependencies_database AS trigger_databases, dependencies_table AS trigger_names,
                loading_dependencies_database AS loaded_from_databases, loading_dependencies_table AS loaded_from_names,
                false AS detached
            FROM system.tables WHERE database IN (%s)""".formatted(OWN_DATABASES);

    private static final String INNER_TABLES = """
            SELECT database, name, replaceOne(target_table, '.inner_id.', '') AS uuid FROM system.tables
            WHERE database IN (%s) AND startsWith(target_table, '.inner_id.')""".formatted(OWN_DATABASES);

    private static final String DETACHED =
            "SELECT database, table AS name, toString(uuid) AS uuid FROM system.detached_tables WHERE database NOT IN ('system', %s)";

    private record Named(String name) {}

    private record Aggregate(String name, boolean anyCase) {}

    private record Detached(String database, String name, String uuid) {}

    private record InnerTable(String database, String name, String uuid) {}

    private record Shown(String statement) {}

    private record Time(long now) {}

    private record Exists(long result) {}

    private final Connection connection;
    private final Set<String> aggregates = new HashSet<>();
    private final Set<String> aggregatesInAnyCase = new HashSet<>();
    private @Nullable Schema previous;

    public SchemaReader(Connection connection) {
        this.connection = connection;
        for (Aggregate function : connection.rows(
                "SELECT name, case_insensitive != 0 AS any_case FROM system.functions WHERE is_aggregate",
                Aggregate.class)) {
            aggregates.add(function.name());
            if (function.anyCase()) {
                aggregatesInAnyCase.add(function.name().toLowerCase(Locale.ROOT));
            }
        }
    }

    public Set<String> databases() {
        return connection.rows("SELECT name FROM system.databases", Named.class).stream()
                .map(Named::name)
                .collect(Collectors.toSet());
    }

    /** Reads the schema, and tells {@code leftOut} what could not be read. */
    public synchronized Schema read(Consumer<Omission> leftOut) {
        Instant now = Instant.ofEpochSecond(connection
                .rows("SELECT toUnixTimestamp(now()) AS now", Time.class)
                .get(0)
                .now());
        List<StoredTable> rows = new ArrayList<>(connection.rows(TABLES, StoredTable.class));
        restoreHiddenUuids(rows);
        try {
            rows.addAll(detachedViews());
        } catch (QueryFailure failure) {
            leftOut.accept(new Omission(Omission.Kind.CHECK, "detached views", failure.getMessage()));
        }
        Schema schema = new Schema(rows, this::isAggregate, now, connection.zone(), previous);
        if (!mayListEveryTable()) {
            schema.markPartial();
            leftOut.accept(new Omission(Omission.Kind.CHECK, "views in other databases",
                    "this user cannot see them: run GRANT SHOW TABLES ON *.* TO " + Quoting.identifier(connection.user())));
        }
        previous = schema;
        return schema;
    }

    /** An Overlay database shows no UUIDs, though its inner tables are still named after those of their views. */
    private void restoreHiddenUuids(List<StoredTable> rows) {
        if (rows.stream()
                .noneMatch(
                        row -> row.name().startsWith(".inner_id.") && row.uuid().equals(Definitions.NO_UUID))) {
            return;
        }
        Map<TableName, String> uuids = new HashMap<>();
        try {
            connection
                    .rows(INNER_TABLES, InnerTable.class)
                    .forEach(view -> uuids.put(new TableName(view.database(), view.name()), view.uuid()));
        } catch (QueryFailure failure) {
            // Before 26.6 there is no target_table.
            if (failure.kind() != QueryFailure.Kind.INVALID_QUERY) {
                throw failure;
            }
        }
        rows.replaceAll(row -> row.withUuid(uuids.getOrDefault(row.tableName(), row.uuid())));
    }

    /** Only a grant on all databases covers one that does not exist. */
    private boolean mayListEveryTable() {
        try {
            connection.rows("EXISTS TABLE `mvwatch: no such database`.t", Exists.class);
            return true;
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.DENIED) {
                throw failure;
            }
            return false;
        }
    }

    private boolean isAggregate(String name) {
        return aggregates.contains(name) || aggregatesInAnyCase.contains(name.toLowerCase(Locale.ROOT));
    }

    private List<StoredTable> detachedViews() {
        List<StoredTable> views = new ArrayList<>();
        for (Detached table : detachedTables()) {
            String name = new TableName(table.database(), table.name()).sql();
            String ddl = connection
                    .rows("SHOW CREATE TABLE " + name, Shown.class)
                    .get(0)
                    .statement();
            boolean view = ddl.startsWith("CREATE MATERIALIZED VIEW");
            if (view || ddl.contains("ENGINE = Kafka")) {
                views.add(new StoredTable(
                        table.database(),
                        table.name(),
                        table.uuid(),
                        view ? "MaterializedView" : "Kafka",
                        ddl,
                        "",
                        0,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        true));
            }
        }
        return views;
    }

    private List<Detached> detachedTables() {
        try {
            return connection.rows(DETACHED.formatted("''"), Detached.class);
        } catch (QueryFailure failure) {
            // An embedded ClickHouse cannot list the detached tables of its default database.
            return connection.rows(DETACHED.formatted("'default'"), Detached.class);
        }
    }
}
