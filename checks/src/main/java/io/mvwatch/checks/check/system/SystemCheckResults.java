package io.mvwatch.checks.check.system;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.check.kafka.KafkaCheck;
import io.mvwatch.checks.check.refresh.RefreshCheck;
import io.mvwatch.checks.check.refresh.RefreshStatus;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One round of the cheap checks on one node. It takes a fixed number of queries, however many views there are.
 *
 * @param findings by view
 * @param doubts by view, what keeps it from being healthy
 * @param consumers by view
 * @param refreshes by view
 * @param abandoned the stall of each Kafka table that has lost its views
 * @param leftOut the checks that could not run, each named by the labels of its codes
 */
public record SystemCheckResults(
        Map<TableName, List<Finding>> findings,
        Map<TableName, Assurance.Inconclusive> doubts,
        Map<TableName, ConsumerState> consumers,
        Map<TableName, RefreshStatus> refreshes,
        Map<TableName, Finding> abandoned,
        List<Omission> leftOut,
        SystemCheckState memory)
        implements Check {

    /** {@code alone} is whether the audit has no other node, so that the logs of its replicas are read from here. */
    public static SystemCheckResults read(
            Connection connection,
            Lineage lineage,
            Collection<MaterializedView> views,
            SystemCheckOptions options,
            SystemCheckState earlier,
            boolean alone) {
        SystemTables tables = new SystemTables(connection, lineage, views);
        RefreshCheck.Result refreshes = RefreshCheck.run(tables, options.refreshGrace(), earlier.refreshes());
        KafkaCheck.Result kafka = KafkaCheck.run(tables, options.kafka(), earlier.queues());
        Set<TableName> unlogged =
                LogCheck.run(tables, options.activity(), alone && SupportingGrants.anyReplicated(tables));
        SupportingGrants.check(tables);
        Map<String, GrowthHistory> growth = PartsCheck.run(tables, options.activity(), earlier.growth(), unlogged);
        return new SystemCheckResults(
                views.stream().collect(Collectors.toMap(MaterializedView::name, view -> tables.findings(view.name()))),
                tables.doubts(),
                kafka.consumers(),
                refreshes.statuses(),
                kafka.abandoned(),
                tables.leftOut(),
                new SystemCheckState(kafka.history(), refreshes.history(), growth));
    }

    /** System tables can show a fault, but never that a view is right. */
    @Override
    public CheckResult run(MaterializedView view) {
        return new CheckResult(
                findings.getOrDefault(view.name(), List.of()),
                doubts.containsKey(view.name()) ? doubts.get(view.name()) : Assurance.NOT_APPLICABLE);
    }
}
