package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import java.util.List;
import java.util.Optional;

/**
 * One column of a query's result.
 *
 * @param aggregates the aggregate calls in it, traced like the value; empty for a key or a row-wise column
 * @param local its expression over the columns of the outermost FROM, written so that no alias can capture a name
 */
public record Output(String name, SourceExpression value, List<Call> aggregates, Expression local) {
    public boolean isAggregated() {
        return !aggregates.isEmpty();
    }

    /** The aggregate, if the output is one call with at most conversions of type around it. */
    public Optional<Call> soleAggregate() {
        return aggregates.size() == 1 && Conversions.strip(value.expression()).equals(aggregates.get(0))
                ? Optional.of(aggregates.get(0))
                : Optional.empty();
    }

    /** The aggregate of {@link #soleAggregate} as it can be written again in the outermost SELECT. */
    public Optional<Call> localAggregate() {
        return soleAggregate()
                .flatMap(traced -> Conversions.strip(local) instanceof Call call
                                && call.name().equals(traced.name())
                        ? Optional.of(call)
                        : Optional.empty());
    }
}
