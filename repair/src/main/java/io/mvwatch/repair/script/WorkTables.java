package io.mvwatch.repair.script;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The statements that write one target, and the tables that they need beside it.
 *
 * @param suffix tells the tables of one run from those of another
 * @param hasDeduplicateInsert whether the server has that setting, which overrides {@code insert_deduplicate}
 */
public record WorkTables(TableInfo target, String suffix, boolean hasDeduplicateInsert) {
    public static final String DATABASE = "mvwatch_repair";
    public static final String CREATE_DATABASE = "CREATE DATABASE IF NOT EXISTS " + DATABASE;

    private static final int LONGEST_NAME = 40;
    private static final String PART_UUIDS = "assign_part_uuids";

    /** The rows of a backup table: those that a step took out, and those that it put in their place. */
    public enum Side implements Labelled {
        REMOVED,
        ADDED
    }

    private record Named(String name) {}

    public static WorkTables of(Connection connection, TableInfo target, String suffix) {
        return new WorkTables(
                target,
                suffix,
                !connection
                        .rows("SELECT name FROM system.settings WHERE name = 'deduplicate_insert'", Named.class)
                        .isEmpty());
    }

    /** A word that stands for a table in the names of others. */
    public static String id(TableName table) {
        return Hashing.murmur3_128().hashUnencodedChars(table.sql()).toString().substring(0, 12);
    }

    /** How the names of a target's tables start that no finished repair needs. */
    public static String temporaryPrefix(TableName target) {
        return "tmp_" + id(target) + "_";
    }

    public TableName temporary(String purpose) {
        return new TableName(DATABASE, temporaryPrefix(target.name()) + purpose + suffix);
    }

    public TableName staging() {
        return temporary("staging");
    }

    public TableName backup(Instant time, int number) {
        String name = Ascii.truncate(target.name().name().replaceAll("\\W", ""), LONGEST_NAME, "");
        String stamp = DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss")
                .withZone(ZoneOffset.UTC)
                .format(time);
        return new TableName(
                DATABASE,
                "backup_" + name + "_" + stamp + "_" + id(target.name()).substring(0, 4) + suffix + "_" + number);
    }

    /** A table whose parts the target accepts, and which belongs to this node alone. */
    public String createLikeTarget(TableName table) {
        EngineClause engine = requireNonNull(target.engine());
        // A replicated table skips a part that equals one attached before, even if that one's rows are gone.
        List<Setting> settings = Stream.concat(
                        engine.settings().stream()
                                .filter(setting -> !setting.name().equals(PART_UUIDS)),
                        Stream.of(new Setting(PART_UUIDS, TRUE)))
                .toList();
        EngineClause local = new EngineClause(
                engine.baseName(),
                engine.baseArguments(),
                engine.partitionBy(),
                engine.primaryKey(),
                engine.orderBy(),
                engine.sampleBy(),
                engine.ttl(),
                target.isReplicated() ? settings : engine.settings());
        return "CREATE OR REPLACE TABLE " + table.sql() + " AS " + target.name().sql() + " ENGINE = "
                + Sql.print(local);
    }

    /** It neither merges nor expires its rows, and is never created over another. */
    public String createBackup(TableName backup) {
        return "CREATE TABLE " + backup.sql() + " (mvwatch_row Enum8('removed' = 1, 'added' = 2), "
                + columns()
                        .map(column -> Quoting.identifier(column.name()) + " " + Difference.plainType(column))
                        .collect(joining(", "))
                + ") ENGINE = MergeTree ORDER BY mvwatch_row";
    }

    /** Reads all sides in one statement, and so at one moment. */
    public String fillBackup(TableName backup, Map<Side, Query> sides, Expression onlyIf) {
        Query rows = unionAll(Arrays.stream(Side.values())
                .filter(sides::containsKey)
                .map(side -> select("SELECT _1 AS mvw_side, * FROM _2", side.label(), requireNonNull(sides.get(side))))
                .toList());
        return insert(backup, "", select("SELECT * FROM _1 WHERE _2", rows, onlyIf), List.of());
    }

    public Select rowsOf(TableName backup, Side side) {
        return rowsOf(Relation.Table.of(backup), expression("mvwatch_row = _1", side.label()));
    }

    /** The stored columns under their own names. */
    public Select rowsOf(Relation table, Expression condition) {
        return select(
                "SELECT _1 FROM _2 WHERE _3",
                columns().map(column -> name(column.name())).toList(),
                table,
                condition);
    }

    /** Into the target, or a table like it. */
    public String insertRows(TableName table, Query rows, boolean manyPartitions) {
        List<String> settings = new ArrayList<>();
        if (columns().anyMatch(column -> !column.inAsterisk())) {
            settings.add("insert_allow_materialized_columns = 1");
        }
        if (manyPartitions) {
            settings.add("max_partitions_per_insert_block = 0");
        }
        return insert(
                table,
                columns().map(column -> Quoting.identifier(column.name())).collect(joining(", ", " (", ")")),
                rows,
                settings);
    }

    /** Into a table of mvwatch's own. */
    public String insert(TableName table, Query rows) {
        return insert(table, "", rows, List.of());
    }

    /** Unlike an INSERT, it fires no view. */
    public String attachStaging() {
        return "ALTER TABLE " + target.name().sql() + " ATTACH PARTITION ALL FROM "
                + staging().sql();
    }

    /** One statement, so that no client can stop between its halves. The backup's name shows in {@code system.mutations}. */
    public String swap(Expression removed, TableName backup) {
        return "ALTER TABLE " + target.name().sql() + " DELETE WHERE "
                + Sql.print(all(List.of(removed, expression("notEmpty(_1)", backup.toString()))))
                + ", ATTACH PARTITION ALL FROM " + staging().sql() + " SETTINGS mutations_sync = 2";
    }

    public static String drop(TableName table) {
        return "DROP TABLE IF EXISTS " + table.sql();
    }

    /** A table that deduplicates would drop a block that an earlier repair has sent too. */
    private String insert(TableName table, String columnList, Query rows, List<String> further) {
        List<String> settings = new ArrayList<>(List.of("insert_deduplicate = 0"));
        if (hasDeduplicateInsert) {
            settings.add("deduplicate_insert = 'disable'");
        }
        settings.addAll(further);
        return "INSERT INTO " + table.sql() + columnList + " SETTINGS " + String.join(", ", settings) + " "
                + Sql.print(rows);
    }

    private Stream<ColumnInfo> columns() {
        return target.columns().stream().filter(ColumnInfo::isStored);
    }
}
