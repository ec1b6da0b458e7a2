package io.mvwatch.checks.audit;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes a sandbox's MergeTree tables look like Replicated or Shared ones, which it cannot run. The rows and parts are real;
 * the catalog is rewritten on its way, and the state of replication comes from tables of the database {@code recorded}.
 */
public final class RecordedCatalog {
    /** Two replicas of one shard, both of which are the sandbox itself. */
    public static final String CLUSTER = """
            <remote_servers><pair><shard>
                <replica><host>127.0.0.1</host><port>9000</port></replica>
                <replica><host>localhost</host><port>9000</port></replica>
            </shard></pair></remote_servers><tcp_port>9000</tcp_port>""";

    /** Tables whose names begin with {@code local} keep their engine. */
    private static final String TABLES = """
            (SELECT * REPLACE (
                if(engine LIKE '%MergeTree' AND name NOT LIKE 'local%', 'FAMILY' || engine, engine) AS engine,
                if(name LIKE 'local%', create_table_query, replaceRegexpOne(create_table_query, 'ENGINE = (\\\\w*MergeTree)',
                    'ENGINE = FAMILY\\\\1(''/clickhouse/tables/{uuid}/{shard}'', ''{replica}'')')) AS create_table_query)
            FROM system.tables SETTINGS asterisk_include_alias_columns = 1)""";

    private RecordedCatalog() {}

    /** {@code family} is {@code Replicated} or {@code Shared}. */
    public static FaultyProxy before(Sandbox server, String family) {
        server.execute("""
                CREATE DATABASE IF NOT EXISTS recorded;
                CREATE TABLE IF NOT EXISTS recorded.replicas AS system.replicas ENGINE = Memory;
                CREATE TABLE IF NOT EXISTS recorded.processes AS system.processes ENGINE = Memory""");
        FaultyProxy proxy = FaultyProxy.before(server);
        proxy.on(
                sql -> true,
                Fault.rewriteSql(sql -> sql.replace("FROM system.tables", "FROM " + TABLES.replace("FAMILY", family))
                        .replace("system.table_engines", "values('name String', '" + family + "MergeTree')")
                        .replace("FROM system.replicas", "FROM recorded.replicas")
                        .replace(", system.processes)", ", recorded.processes)")));
        return proxy;
    }

    /** Lists a database's tables in {@code system.replicas}, with two replicas and these further columns. */
    public static void listReplicas(Sandbox server, String database, String columns, String values) {
        server.execute("""
                DELETE FROM recorded.replicas WHERE database = '%1$s';
                INSERT INTO recorded.replicas (database, table, zookeeper_name, zookeeper_path, total_replicas, %2$s)
                SELECT database, name, 'default', '/clickhouse/tables/' || database || '/' || name, 2, %3$s
                FROM system.tables WHERE database = '%1$s' AND engine LIKE '%%MergeTree' AND name NOT LIKE 'local%%'""".replace("DELETE FROM recorded.replicas", "ALTER TABLE recorded.replicas DELETE")
                .formatted(database, columns, values));
    }

    /** Renames a table's parts as a replicated table numbers them: from 0 in each partition. No merge may have run. */
    static void numberFromZero(ClickHouse database, String table) throws IOException {
        List<String> parts = database.query("""
                SELECT path, partition_id, row_number() OVER (PARTITION BY partition_id ORDER BY min_block_number) - 1, level
                FROM system.parts WHERE database = currentDatabase() AND table = '%s' ORDER BY min_block_number""".formatted(table)).lines().toList();
        database.execute("DETACH TABLE " + table + " SYNC");
        for (String part : parts) {
            String[] fields = part.split("\t");
            Path folder = Path.of(fields[0]);
            Files.move(folder, folder.resolveSibling(String.join("_", fields[1], fields[2], fields[2], fields[3])));
        }
        database.execute("ATTACH TABLE " + table);
    }
}
