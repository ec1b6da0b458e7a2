package io.mvwatch.checks.compare.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Conversions;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a count of rows down a cascade, where each level adds up the counts of the one above. */
final class RowCounts {
    private RowCounts() {}

    /** The outputs of a view that add up a column of its source in which rows are counted. */
    static Set<String> outputs(MaterializedView view, Lineage lineage) {
        Query query = view.query();
        TableName source = view.source();
        if (query == null
                || source == null
                || lineage.writers(source).isEmpty()
                || lineage.upstream(view).contains(view)) {
            return Set.of();
        }
        Set<String> counts = lineage.writers(source).stream()
                .map(writer -> counting(writer, lineage))
                .reduce(Sets::intersection)
                .orElseThrow();
        return ViewAnalysis.of(query, lineage.schema()).outputs().stream()
                .filter(output -> summed(output)
                        .flatMap(value -> new SourceExpression(value).bareColumn())
                        .filter(counts::contains)
                        .isPresent())
                .map(Output::name)
                .collect(toSet());
    }

    /** Whether the output is a count of the rows that the query reads. */
    static boolean isCount(Output output) {
        return output.soleAggregate()
                        .filter(call -> AggregateName.base(call.name()).equals("count")
                                && !AggregateName.isConditional(call.name()))
                        .isPresent()
                || (output.isAggregated()
                        && summed(output).filter(RowCounts::isOne).isPresent());
    }

    static boolean isOne(@Nullable Expression value) {
        return value != null && Literal.of(1).equals(Conversions.strip(value));
    }

    private static Set<String> counting(MaterializedView view, Lineage lineage) {
        Query query = view.query();
        return query == null
                ? Set.of()
                : Sets.union(
                        outputs(view, lineage),
                        ViewAnalysis.of(query, lineage.schema()).outputs().stream()
                                .filter(RowCounts::isCount)
                                .map(Output::name)
                                .collect(toSet()));
    }

    private static Optional<Expression> summed(Output output) {
        return output.isAggregated()
                ? output.soleAggregate()
                        .filter(call -> AggregateName.base(call.name()).equals("sum")
                                && !AggregateName.isConditional(call.name()))
                        .map(call -> call.arguments().get(0))
                : Optional.of(output.value().expression());
    }
}
