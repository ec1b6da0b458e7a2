package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.sql.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decides on which node each target's data is compared: on one replica of every shard, or once for the whole cluster. */
final class ReplicaAssignment {
    /** A replica that has stopped or fallen behind does not hold what the others do. The bound is ClickHouse's own for stale replicas. */
    private static final String CURRENT_REPLICAS = """
        SELECT database, table, concat(zookeeper_name, ':', zookeeper_path) AS path FROM system.replicas
        WHERE NOT is_readonly AND absolute_delay < 300""";

    private record Replica(String database, String table, String path) {}

    private final Map<Target, Target> auditedAs = new LinkedHashMap<>();

    ReplicaAssignment(List<NodeSnapshot> nodes) {
        Map<String, Target> byData = new HashMap<>();
        for (NodeSnapshot node : nodes) {
            Map<TableName, String> paths = nodes.size() == 1 ? Map.of() : paths(node);
            for (MaterializedView view : node.views()) {
                TableName table = node.lineage().local(view.target());
                String data = node.lineage().isClusterWide(table)
                        ? table.sql()
                        : hasOnlySharedInputs(node, table, paths) ? paths.get(table) : null;
                Target own = new Target(node.name(), table.database(), table.name());
                auditedAs.computeIfAbsent(
                        own, unused -> byData.computeIfAbsent(requireNonNullElse(data, own.id()), none -> own));
            }
        }
    }

    List<Target> targets() {
        return auditedAs.values().stream().distinct().toList();
    }

    Target target(NodeSnapshot node, TableName table) {
        Target own = new Target(node.name(), table.database(), table.name());
        return auditedAs.getOrDefault(own, own);
    }

    /** Rows that lie on one replica alone can be compared only there. */
    private static boolean hasOnlySharedInputs(NodeSnapshot node, TableName target, Map<TableName, String> paths) {
        return node.lineage().writers(target).stream()
                .flatMap(view -> node.lineage().source(view).stream())
                .allMatch(source -> source.kind() == TableKind.NULL || paths.containsKey(source.name()));
    }

    /** Without the grant to see which tables are replicas of each other, each is audited. */
    private static Map<TableName, String> paths(NodeSnapshot node) {
        try {
            return node.connection().rows(CURRENT_REPLICAS, Replica.class).stream()
                    .collect(toMap(replica -> new TableName(replica.database(), replica.table()), Replica::path));
        } catch (QueryFailure failure) {
            return Map.of();
        }
    }
}
