package io.mvwatch.checks.compare.recheck;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the work on any node that can keep a source and its target apart for longer than a short wait. */
public record PendingWrites(List<Connection> nodes, Set<TableName> tables) {
    private record Counted(long found) {}

    /** Why a difference that has lasted {@code waited} may still pass by itself. */
    Optional<String> during(Duration waited) {
        String named = tables.stream()
                .map(table -> "(" + Quoting.string(table.database()) + ", " + Quoting.string(table.name()) + ")")
                .collect(joining(", ", "(database, table) IN (", ")"));
        String mentioned = tables.stream()
                .map(table -> "match(substring(query, 1, 1000), "
                        + Quoting.string(
                                "(?i)INTO\\s+(TABLE\\s+)?(\\S+\\.)?[`\"]?\\Q" + table.name() + "\\E([^\\w.]|$)")
                        + ")")
                .collect(joining(" OR "));
        Map<String, String> systemChecks = new LinkedHashMap<>();
        systemChecks.put(
                "an insert is still running",
                "system.processes WHERE query_kind IN ('Insert', 'AsyncInsertFlush') AND elapsed >= "
                        + waited.toMillis() / 1000.0 + " AND (" + mentioned + ")");
        systemChecks.put(
                "a mutation is still running",
                "system.mutations WHERE NOT is_done AND latest_fail_reason = '' AND " + named);
        systemChecks.put(
                "a replica is still fetching inserts",
                "system.replicas WHERE (inserts_in_queue > 0 OR absolute_delay > 0) AND " + named);
        systemChecks.put(
                "inserts still wait in a distribution queue",
                "system.distribution_queue WHERE data_files > 0 AND " + named);
        return systemChecks.entrySet().stream()
                .filter(sign -> nodes.stream().anyMatch(node -> shows(node, sign.getValue())))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** A sign that this user may not see is taken as absent: the second look is the proof, and this only adds to it. */
    private static boolean shows(Connection connection, String sign) {
        try {
            return connection
                            .rows("SELECT count() AS found FROM " + sign, Counted.class)
                            .get(0)
                            .found()
                    > 0;
        } catch (QueryFailure failure) {
            if (failure.kind() == QueryFailure.Kind.DENIED || failure.kind() == QueryFailure.Kind.UNKNOWN_TABLE) {
                return false;
            }
            throw failure;
        }
    }
}
