package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.engine.sql.TableName;
import java.util.Map;

/** What came of planning the audit of a target. */
public sealed interface Planning {
    record Planned(AuditPlan plan) implements Planning {}

    /** Nothing can be compared; each view of the target has its reason. */
    record Impossible(Map<TableName, Assurance.Inconclusive> reasons) implements Planning {}
}
