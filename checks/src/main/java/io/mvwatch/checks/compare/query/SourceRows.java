package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.all;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Relation;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows of a source that pass a view's filters and belong to a selection, before the view groups them. */
record SourceRows(Relation table, Expression condition) {
    /** Empty if the view does more than filter, compute and group the rows of one table. */
    static Optional<SourceRows> of(AuditPlan plan, int index, Selection selection) {
        ViewInput input = plan.inputs().get(index);
        return input.onlyTable()
                .flatMap(table -> selection
                        .onSource(plan, index)
                        .map(selected -> new SourceRows(
                                Relation.Table.of(table.name()).withFinal(table.isFinal()),
                                all(Stream.concat(
                                                input.analysis().filters().stream()
                                                        .map(SourceExpression::expression),
                                                Stream.of(selected))
                                        .toList()))));
    }
}
