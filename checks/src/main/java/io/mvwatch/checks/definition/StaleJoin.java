package io.mvwatch.checks.definition;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.shape.QueryShape;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Set;

/**
 * Notes that looked-up values are frozen at insert time. That is how such views are meant to work, so only a
 * difference in the data makes it more than a note.
 */
final class StaleJoin implements DefinitionCheck {
    @Override
    public List<Suspicion> check(Subject subject) {
        Set<TableName> lookups = subject.lineage().lookups(subject.view());
        if (subject.view().refreshable() || lookups.isEmpty() || subject.shape().has(QueryShape.Feature.UNION)) {
            return List.of();
        }
        boolean filters = subject.shape().has(QueryShape.Feature.FILTERED_BY_LOOKUP);
        Finding finding = Finding.of(
                FindingCode.STALE_JOIN,
                Severity.INFO,
                "",
                "The view reads " + Wording.list(lookups) + " as of each insert: "
                        + (filters
                                ? "source rows that have no match at that moment are lost for good."
                                : "later changes there never reach " + subject.targetName() + "."),
                filters
                        ? "Load the joined table first, or use a LEFT JOIN and filter when reading."
                        : "If readers need current values, store the join key and look the values up when reading.");
        return List.of(Suspicion.of(finding, filters ? Suspicion.Damage.ANY : Suspicion.Damage.NONE));
    }
}
