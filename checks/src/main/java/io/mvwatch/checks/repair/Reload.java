package io.mvwatch.checks.repair;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Selection;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Feed;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the two statements that rebuild a range of one target. Run twice, they leave the same rows. */
final class Reload {
    private Reload() {}

    static List<String> statements(AuditPlan plan, Range range) {
        Selection selection = Selection.EVERYTHING.withRanges(List.of(range));
        String target = plan.target().name().sql();
        List<String> statements = new ArrayList<>();
        statements.add("ALTER TABLE " + target + " DELETE WHERE "
                + selection.condition(plan, key -> Optional.of(key.actual())).orElseThrow()
                + " SETTINGS mutations_sync = 2");
        for (int index = 0; index < plan.feeds().size(); index++) {
            int number = index;
            Feed feed = plan.feeds().get(index);
            List<ColumnInfo> columns = plan.target().columns().stream()
                    .filter(column -> column.kind() != ColumnDeclaration.Kind.ALIAS
                            && feed.shape().output(column.name()).isPresent())
                    .toList();
            String names = columns.stream()
                    .map(column -> Quoting.identifier(column.name()))
                    .collect(joining(", "));
            boolean materialized =
                    columns.stream().anyMatch(column -> column.kind() == ColumnDeclaration.Kind.MATERIALIZED);
            // A second run inserts the same block again, which a deduplicating table would drop.
            statements.add("INSERT INTO %s (%s) SETTINGS insert_deduplicate = 0%s SELECT %s FROM (%s) WHERE %s"
                    .formatted(
                            target,
                            names,
                            materialized ? ", insert_allow_materialized_columns = 1" : "",
                            names,
                            feed.sql(),
                            selection
                                    .condition(
                                            plan,
                                            key -> Optional.of(key.expected().get(number)))
                                    .orElseThrow()));
        }
        return statements;
    }
}
