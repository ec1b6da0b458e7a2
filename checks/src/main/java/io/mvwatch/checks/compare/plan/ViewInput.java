package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One view's contribution to its target, in a form that can be computed again.
 *
 * @param source the stored table that the query reads
 * @param query the view's query, reading that table as its merges will leave it
 * @param types the type of each output that the engine knows a type for
 * @param rowCounts the outputs that add up a count of rows which a view further up has made
 * @param uniqueOutputs the outputs by which the view skips rows that its target already has
 * @param inconclusiveReason why a difference from this input would prove nothing, though agreement does
 */
public record ViewInput(
        MaterializedView view,
        TableInfo source,
        Origin origin,
        Query query,
        ViewAnalysis analysis,
        Map<String, DataType> types,
        Set<String> rowCounts,
        List<String> uniqueOutputs,
        @Nullable String inconclusiveReason) {
    /** How {@code source} relates to the table that the view itself reads. */
    public sealed interface Origin {
        Origin DIRECT = new Direct();

        /** It is that table. */
        record Direct() implements Origin {}

        /** Another view copies that table's rows into it. */
        record Copy(MaterializedView sibling) implements Origin {}

        /** Another view keeps totals of the same rows in it. */
        record Totals(MaterializedView sibling) implements Origin {}

        /** Its rows reach that table through these views, highest first. */
        record Upstream(List<MaterializedView> views) implements Origin {}
    }

    static ViewInput of(
            MaterializedView view,
            TableInfo source,
            Origin origin,
            Query query,
            ViewAnalysis analysis,
            Map<String, DataType> types) {
        return new ViewInput(view, source, origin, query, analysis, types, Set.of(), List.of(), null);
    }

    ViewInput withOutputs(Set<String> counting, List<String> unique) {
        return new ViewInput(view, source, origin, query, analysis, types, counting, unique, inconclusiveReason);
    }

    ViewInput withInconclusiveReason(@Nullable String reason) {
        return new ViewInput(view, source, origin, query, analysis, types, rowCounts, uniqueOutputs, reason);
    }

    /** The view and those that its rows pass through on their way from {@code source}. */
    public List<MaterializedView> path() {
        return origin instanceof Origin.Upstream upstream
                ? Stream.concat(upstream.views().stream(), Stream.of(view)).toList()
                : List.of(view);
    }

    /** The other view in whose target the rows are found, if the view's own source keeps none. */
    public Optional<MaterializedView> sibling() {
        return origin instanceof Origin.Copy copy
                ? Optional.of(copy.sibling())
                : origin instanceof Origin.Totals totals ? Optional.of(totals.sibling()) : Optional.empty();
    }

    /** Whether another view does just what this one does, so that the author meant its rows only once. */
    public boolean standsFor(MaterializedView other) {
        return other.queryText().equals(view.queryText());
    }

    /** The table, if the query does nothing but filter, compute and group its rows. */
    public Optional<Relation.Table> onlyTable() {
        return query instanceof Select select
                        && select.from() instanceof Relation.Table table
                        && table.name().equals(source.name())
                        && select.having() == null
                        && Set.of(ViewAnalysis.Feature.GROUPED).containsAll(analysis.features())
                ? Optional.of(table)
                : Optional.empty();
    }

    /** The query with further outputs; {@link #acceptsOutput} must hold for each. */
    public Query queryWith(List<Expression> outputs) {
        return query instanceof Select select && !outputs.isEmpty()
                ? select.toBuilder()
                        .items(Stream.concat(select.items().stream(), outputs.stream())
                                .toList())
                        .build()
                : query;
    }

    /** Whether the expression can be added to the outputs without changing the rows or being captured by an alias. */
    boolean acceptsOutput(Expression output) {
        return query instanceof Select select
                && !select.distinct()
                && select.items().stream()
                        .noneMatch(item -> item instanceof Aliased aliased
                                && !aliased.expression().equals(Identifier.of(aliased.alias()))
                                && Expressions.freeNames(output).contains(aliased.alias()));
    }
}
