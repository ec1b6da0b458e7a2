package io.mvwatch.checks.catalog;

import com.google.common.collect.Lists;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a server's {@link Schema} with a fixed number of queries, and one more for each detached table. */
public final class SchemaReader {
    /** Databases of other engines proxy other systems, and listing their tables can hang. */
    private static final String OWN_DATABASES = """
            SELECT name, engine != 'Overlay' AS lists_detached, engine IN ('Replicated', 'Shared') AS replicated, toUnixTimestamp(now()) AS now FROM system.databases
            WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay')""";

    private static final Set<String> SYSTEM_DATABASES = Set.of("system", "INFORMATION_SCHEMA", "information_schema");

    /** An inner table is named after its view's UUID, which {@code target_table} (since 26.6) shows where {@code uuid} is blank. */
    private static final String TABLES = """
            SELECT database, name, engine, create_table_query AS ddl, as_select AS query_text,
              if(empty(tables.uuid) AND startsWith(coalesce(COLUMNS('^target_table$'), '') AS mvw_target, '.inner_id.'),
                substring(mvw_target, 11), toString(tables.uuid)) AS uuid,
              toUnixTimestamp(metadata_modification_time) AS changed_at,
              dependencies_database AS trigger_databases, dependencies_table AS trigger_names,
              loading_dependencies_database AS loaded_from_databases, loading_dependencies_table AS loaded_from_names,
              false AS detached
            FROM system.tables AS tables WHERE database IN (%s)""";

    /** The databases are named, since one that cannot list its detached tables fails the whole query. */
    private static final String DETACHED =
            "SELECT database, table AS name, toString(uuid) AS uuid FROM system.detached_tables WHERE database IN (%s)";

    private static final int DATABASES_AT_ONCE = 1_000;

    private record Database(String name, boolean listsDetached, boolean replicated, long now) {}

    private record Named(String name) {}

    private record Aggregate(String name, boolean anyCase) {}

    private record Detached(String database, String name, String uuid) {}

    private record Shown(String statement) {}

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
        // The system database is always among them.
        List<Database> visible = connection.rows(OWN_DATABASES, Database.class);
        Instant now = Instant.ofEpochSecond(visible.get(0).now());
        List<Database> own = visible.stream()
                .filter(database -> !SYSTEM_DATABASES.contains(database.name()))
                .toList();
        List<StoredTable> rows = new ArrayList<>(rowsOf(own.stream(), TABLES, StoredTable.class));
        try {
            rows.addAll(detachedViews(rowsOf(own.stream().filter(Database::listsDetached), DETACHED, Detached.class)));
        } catch (QueryFailure failure) {
            leftOut.accept(new Omission(Omission.Kind.CHECK, "detached views", failure.getMessage()));
        }
        Schema schema = new Schema(rows, this::isAggregate, now, connection.zone(), previous);
        schema.markReplicated(
                own.stream().filter(Database::replicated).map(Database::name).collect(Collectors.toSet()));
        if (!mayListEveryTable()) {
            schema.markPartial();
            leftOut.accept(new Omission(
                    Omission.Kind.CHECK,
                    "views in other databases",
                    "this user cannot see them: run GRANT SHOW TABLES ON *.* TO "
                            + Quoting.identifier(connection.user())));
        }
        previous = schema;
        return schema;
    }

    /** Asks for a thousand databases at a time, which keeps a query within {@code max_query_size}. */
    private <T> List<T> rowsOf(Stream<Database> databases, String sql, Class<T> type) {
        List<String> names =
                databases.map(database -> Quoting.string(database.name())).toList();
        return Lists.partition(names, DATABASES_AT_ONCE).stream()
                .flatMap(some -> connection.rows(sql.formatted(String.join(", ", some)), type).stream())
                .toList();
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

    private List<StoredTable> detachedViews(List<Detached> tables) {
        List<StoredTable> views = new ArrayList<>();
        for (Detached table : tables) {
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
}
