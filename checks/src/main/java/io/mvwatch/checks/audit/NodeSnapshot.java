package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.system.SystemCheckResults;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.sampling.TableRangeReader;
import io.mvwatch.checks.compare.sampling.TableRanges;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * The definitions of one node at one moment.
 *
 * @param views those that the audit reports on
 * @param issues of those views, and of the others that write their targets
 * @param unchecked why the definition checks of a view are incomplete
 */
public record NodeSnapshot(
        String name,
        Connection connection,
        Lineage lineage,
        Planner planner,
        TableRangeReader extents,
        List<MaterializedView> views,
        Map<TableName, List<DefinitionIssue>> issues,
        Map<TableName, String> unchecked,
        SystemCheckResults systemChecks,
        List<Omission> leftOut) {
    List<DefinitionIssue> issuesOf(MaterializedView view) {
        return issues.getOrDefault(view.name(), List.of());
    }

    TableRanges history(AuditPlan plan, long budget) {
        return TableRanges.read(plan, lineage.schema(), connection, extents, budget);
    }
}
