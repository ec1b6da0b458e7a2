package io.mvwatch.agent.service;

import io.mvwatch.alerting.drift.Drift;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one round read of a server's catalog.
 *
 * @param busy whether data audits are to wait because the server is under load
 * @param definitions for each target, the DDL of every table that decides what it should hold
 */
record Round(ClusterSnapshot snapshot, boolean busy, Map<Target, List<String>> definitions) {
    static Round of(ClusterSnapshot snapshot, boolean busy) {
        Map<String, String> byName = snapshot.definitions();
        Map<Target, Set<String>> tables = new HashMap<>();
        for (ViewReport view : snapshot.report(List.of()).views()) {
            for (Target target : snapshot.targetsOf(new TableName(view.database(), view.name()))) {
                tables.computeIfAbsent(target, unused -> new TreeSet<>()).addAll(Drift.tables(view));
            }
        }
        Map<Target, List<String>> definitions = new HashMap<>();
        tables.forEach((target, names) -> definitions.put(
                target,
                names.stream().map(name -> byName.getOrDefault(name, "")).toList()));
        return new Round(snapshot, busy, definitions);
    }

    List<String> definitionsOf(Target target) {
        return definitions.getOrDefault(target, List.of());
    }
}
