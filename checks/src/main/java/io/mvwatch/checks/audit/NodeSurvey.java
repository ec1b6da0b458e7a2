package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.connection.Connection;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Planner;
import io.mvwatch.checks.signs.Signs;
import io.mvwatch.checks.slice.ExtentReader;
import io.mvwatch.checks.slice.History;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * The definitions of one node at one moment.
 *
 * @param views those that the audit reports on
 * @param flaws of those views, and of the others that write their targets
 * @param unchecked why the definition checks of a view are incomplete
 */
public record NodeSurvey(
        String name,
        Connection connection,
        Lineage lineage,
        Planner planner,
        ExtentReader extents,
        List<MaterializedView> views,
        Map<TableName, List<Suspicion>> flaws,
        Map<TableName, String> unchecked,
        Signs signs,
        List<Omission> leftOut) {
    List<Suspicion> flawsOf(MaterializedView view) {
        return flaws.getOrDefault(view.name(), List.of());
    }

    History history(AuditPlan plan, long budget) {
        return History.read(plan, lineage.schema(), connection, extents, budget);
    }
}
