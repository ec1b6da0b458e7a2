package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.definition.DefinitionCheck;
import io.mvwatch.checks.check.definition.DefinitionEvidence;
import io.mvwatch.checks.check.system.SystemCheckResults;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.TableRangeReader;
import io.mvwatch.checks.compare.parts.TableVersions;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.finding.Omission;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * The definitions of one node at one moment.
 *
 * @param views those that the audit reports on
 * @param tableVersions read when first asked for
 * @param permits bounds how many comparisons run on the node at once
 */
public record NodeSnapshot(
        String name,
        Connection connection,
        Lineage lineage,
        Planner planner,
        TableRangeReader rangeReader,
        List<MaterializedView> views,
        DefinitionCheck definitions,
        DefinitionEvidence evidence,
        SystemCheckResults systemChecks,
        Supplier<TableVersions> tableVersions,
        Semaphore permits,
        List<Omission> leftOut) {
    /** The flaws of a view's definition, with those that its source's rows refute made notes. */
    public List<DefinitionIssue> testedIssues(MaterializedView view) {
        return definitions.issues(view).stream().map(evidence::tested).toList();
    }
}
