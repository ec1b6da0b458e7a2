package io.mvwatch.checks.check.system;

import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/**
 * What {@code system.parts} says of one table. Times are seconds since 1970, and 0 where there is none.
 *
 * @param changedAt when any part was last written, by an insert, a merge or a mutation
 * @param insertedAt when the newest insert arrived that has had time to reach the targets
 * @param projectionNames with {@code projectionParts}, how many parts hold each projection
 */
record TableParts(
        String database,
        String table,
        long rowCount,
        long byteCount,
        long parts,
        long changedAt,
        long insertedAt,
        List<String> disks,
        List<String> projectionNames,
        List<Long> projectionParts) {

    static String query(Collection<TableName> tables, Instant settled) {
        return """
                WITH active AND rows > 0 AS live,
                    sumMapIf(projections, arrayMap(name -> toUInt64(1), projections), live) AS projected
                SELECT database, table, sumIf(rows, active) AS row_count, sumIf(bytes_on_disk, active) AS byte_count, countIf(live) AS parts,
                    toUnixTimestamp(max(modification_time)) AS changed_at,
                    toUnixTimestamp(maxIf(modification_time, level = 0 AND rows > 0 AND data_version = min_block_number
                        AND modification_time <= toDateTime(%d))) AS inserted_at,
                    groupUniqArrayIf(disk_name, active) AS disks, projected.1 AS projection_names, projected.2 AS projection_parts
                FROM system.parts WHERE %s GROUP BY database, table""".formatted(settled.getEpochSecond(), SystemTables.inDatabasesOf(tables));
    }

    TableName name() {
        return new TableName(database, table);
    }

    long partsWithout(String projection) {
        int index = projectionNames.indexOf(projection);
        return parts - (index < 0 ? 0 : projectionParts.get(index));
    }
}
