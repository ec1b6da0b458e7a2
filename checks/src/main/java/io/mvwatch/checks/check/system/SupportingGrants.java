package io.mvwatch.checks.check.system;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.TableName;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names the missing grants that no check stops for, but without which an audit can be wrong or load a busy server. */
final class SupportingGrants {
    private SupportingGrants() {}

    static void check(SystemTables tables) {
        if (tables.views().isEmpty()) {
            return;
        }
        require(tables, "processes", "whether an insert is still running");
        require(tables, "metrics", "whether the server is busy");
        if (anyEngine(tables, "Dictionary"::equals)) {
            require(tables, "dictionaries", "whether dictionaries are stale");
        }
        if (anyEngine(tables, engine -> engine.startsWith("Replicated"))) {
            require(tables, "replicas", "whether a replica is behind");
        }
        if (anyReplicated(tables) || anyEngine(tables, "Kafka"::equals)) {
            require(tables, "clusters", "which other servers write these tables");
        }
        if (anyEngine(tables, "Distributed"::equals)) {
            require(tables, "distribution_queue", "whether inserts wait in a distribution queue");
        }
    }

    static boolean anyReplicated(SystemTables tables) {
        return anyEngine(tables, engine -> engine.startsWith("Replicated") || engine.startsWith("Shared"));
    }

    private static boolean anyEngine(SystemTables tables, Predicate<String> wanted) {
        Lineage lineage = tables.lineage();
        Set<TableName> used = tables.views().stream()
                .flatMap(view -> Streams.concat(
                        Stream.ofNullable(view.source()), Stream.of(view.target()), lineage.lookups(view).stream()))
                .collect(toSet());
        return lineage.withForwarders(used).stream()
                .flatMap(table -> lineage.schema().engineName(table).stream())
                .anyMatch(wanted);
    }

    private static void require(SystemTables tables, String table, String what) {
        if (!tables.shows(table)) {
            tables.leaveOut(new Omission(Omission.Kind.CHECK, what, tables.grantOf("SELECT ON system." + table)));
        }
    }
}
