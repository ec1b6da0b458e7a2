package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Notes that looked-up values are frozen at insert time. That is how such views are meant to work, so only a
 * difference in the data makes it more than a note.
 */
final class StaleJoin implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        Set<TableName> lookups = new TreeSet<>(context.lineage().lookups(context.view()));
        lookups.remove(context.view().target());
        if (context.view().refreshable()
                || lookups.isEmpty()
                || context.analysis().has(ViewAnalysis.Feature.UNION)) {
            return List.of();
        }
        boolean filters = context.analysis().has(ViewAnalysis.Feature.FILTERED_BY_LOOKUP);
        Finding finding = Finding.of(
                FindingCode.STALE_JOIN,
                Severity.INFO,
                "",
                "The view reads " + Wording.list(lookups) + " as of each insert: "
                        + (filters
                                ? "source rows that have no match at that moment are lost for good."
                                : "later changes there never reach " + context.targetName() + "."),
                filters
                        ? "Load the joined table first, or use a LEFT JOIN and filter when reading."
                        : "If readers need current values, store the join key and look the values up when reading.");
        return List.of(DefinitionIssue.of(
                finding, filters ? DefinitionIssue.Damage.FILTERED_ROWS : DefinitionIssue.Damage.NONE));
    }
}
