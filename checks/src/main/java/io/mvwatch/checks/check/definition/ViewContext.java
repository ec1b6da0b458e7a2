package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.DdlScope;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A view with what the checks need to know of it.
 *
 * @param described the outputs with their types; empty if they could not be found out
 * @param target the table in which the view's rows come to rest
 * @param analyses the shape of any view whose query could be parsed
 */
record ViewContext(
        MaterializedView view,
        Query query,
        List<ColumnInfo> described,
        TableInfo target,
        Lineage lineage,
        Function<MaterializedView, ViewAnalysis> analyses) {

    ViewAnalysis analysis() {
        return analyses.apply(view);
    }

    DdlScope scope() {
        return new DdlScope(lineage);
    }

    boolean isGrouped() {
        return analysis().has(ViewAnalysis.Feature.GROUPED);
    }

    String targetName() {
        return lineage.displayName(target.name());
    }

    Optional<TableInfo> source() {
        return lineage.source(view);
    }

    Optional<DataType> typeOf(String output) {
        return described.stream()
                .filter(column -> column.name().equals(output))
                .findFirst()
                .map(ColumnInfo::type);
    }

    /** The stored column of the target that an output fills. */
    Optional<ColumnInfo> columnOf(Output output) {
        return target.column(output.name()).filter(ColumnInfo::isStored);
    }

    /** The other attached views that write the same target. */
    List<MaterializedView> siblings() {
        return lineage.writers(view.target()).stream()
                .filter(other -> !other.name().equals(view.name()) && !other.detached() && other.query() != null)
                .toList();
    }

    boolean selectsAsterisk() {
        return Queries.branches(query).get(0).items().stream().anyMatch(Expression.Asterisk.class::isInstance);
    }

    List<Expression.Call> aggregatesIn(Expression expression) {
        return Expressions.find(expression, Expression.Call.class).stream()
                .filter(call -> lineage.schema().isAggregate(call.name()))
                .toList();
    }
}
