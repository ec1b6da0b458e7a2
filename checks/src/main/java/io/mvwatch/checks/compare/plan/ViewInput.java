package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One view's contribution to its target, in a form that can be computed again.
 *
 * @param source the stored table that the query reads: the view's source, or the table that keeps a Null source's rows
 * @param query the view's query, reading its source folded; absent if it cannot be parsed
 * @param types the type of each output that the engine knows a type for
 * @param inconclusiveReason why a difference from this feed would prove nothing, though agreement does
 */
public record ViewInput(
        MaterializedView view,
        TableInfo source,
        @Nullable Query query,
        ViewAnalysis analysis,
        Map<String, DataType> types,
        @Nullable String inconclusiveReason) {
    public String sql() {
        return query == null ? view.queryText() : Sql.print(query);
    }

    /** Whether another view does just what this one does, so that the author meant its rows only once. */
    public boolean standsFor(MaterializedView other) {
        return other.queryText().equals(view.queryText());
    }

    /** The query with further outputs; {@link #acceptsOutput} must hold for each. */
    public String sqlWith(List<Expression> outputs) {
        return query instanceof Select select && !outputs.isEmpty()
                ? Sql.print(select.toBuilder()
                        .items(Stream.concat(select.items().stream(), outputs.stream())
                                .toList())
                        .build())
                : sql();
    }

    /** Whether the expression can be added to the outputs without changing the rows or being captured by an alias. */
    boolean acceptsOutput(Expression output) {
        return query instanceof Select select
                && !select.distinct()
                && select.items().stream()
                        .noneMatch(item -> item instanceof Expression.Aliased aliased
                                && !aliased.expression().equals(Identifier.of(aliased.alias()))
                                && Expressions.freeNames(output).contains(aliased.alias()));
    }
}
