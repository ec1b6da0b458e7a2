package io.mvwatch.checks.compare.plan;

import com.google.common.collect.Iterables;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A query without the conditions by which it reads its own target, which has changed since.
 *
 * @param uniqueOutputs the columns by which it skipped rows that the target already had
 */
record SelfReference(Query query, List<String> uniqueOutputs) {
    /** @throws CannotCompare if the query reads its target for any other purpose */
    static SelfReference skippingRepeats(Query query, MaterializedView view, Lineage lineage) {
        return without(query, view, lineage, condition -> false);
    }

    /** For an APPEND refresh, which may also pick its rows by the clock or by the newest row that the target has. */
    static SelfReference appending(Query query, MaterializedView view, Lineage lineage) {
        return without(
                query,
                view,
                lineage,
                condition -> new SourceExpression(condition).isVolatile()
                        || Expressions.find(condition, Subquery.class).stream()
                                .anyMatch(inner -> readsTarget(inner.query(), view, lineage)));
    }

    private static SelfReference without(
            Query query, MaterializedView view, Lineage lineage, Predicate<Expression> alsoDropped) {
        Query rest = query;
        List<String> unique = new ArrayList<>();
        if (query instanceof Select select) {
            List<Expression> kept = new ArrayList<>();
            for (Expression condition :
                    select.where() == null ? List.<Expression>of() : Expressions.conjuncts(select.where())) {
                List<String> columns = notInTarget(condition, view, lineage);
                unique.addAll(columns);
                if (columns.isEmpty() && !alsoDropped.test(condition)) {
                    kept.add(condition);
                }
            }
            Relation from = select.from();
            if (from instanceof Relation.Join join
                    && join.kind() == Relation.JoinKind.LEFT
                    && join.strictness() == Relation.Strictness.ANTI
                    && join.right() instanceof Relation.Table right
                    && isTarget(right.name(), view, lineage)) {
                unique.addAll(joinedColumns(join, right));
                from = join.left();
            }
            rest = select.toBuilder()
                    .from(from)
                    .where(kept.isEmpty() ? null : Expressions.and(kept))
                    .build();
        }
        ViewAnalysis analysis = ViewAnalysis.of(rest, lineage.schema());
        if (readsTarget(rest, view, lineage)
                || (!unique.isEmpty()
                        && (analysis.hasAggregates()
                                || unique.stream()
                                        .anyMatch(name -> analysis.output(name).isEmpty())))) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE,
                    "its query reads its own target, which has changed with every insert since");
        }
        return new SelfReference(rest, List.copyOf(unique));
    }

    private static List<String> notInTarget(Expression condition, MaterializedView view, Lineage lineage) {
        return condition instanceof Call call
                        && List.of("notIn", "globalNotIn").contains(call.name())
                        && call.arguments().get(1) instanceof Subquery subquery
                        && subquery.query() instanceof Select inner
                        && inner.from() instanceof Relation.Table table
                        && isTarget(table.name(), view, lineage)
                ? inner.items().stream()
                        .flatMap(item -> Expressions.tupleElements(item).stream())
                        .map(Sql::columnName)
                        .toList()
                : List.of();
    }

    private static List<String> joinedColumns(Relation.Join join, Relation.Table right) {
        return Stream.concat(
                        join.using().stream().map(Sql::columnName),
                        Stream.ofNullable(join.on())
                                .flatMap(on -> Expressions.find(on, Identifier.class).stream())
                                .filter(name ->
                                        name.parts().size() > 1 && name.parts().contains(right.visibleName()))
                                .map(name -> Iterables.getLast(name.parts())))
                .toList();
    }

    private static boolean readsTarget(Query query, MaterializedView view, Lineage lineage) {
        return lineage.reads(query, view.name().database()).stream().anyMatch(table -> isTarget(table, view, lineage));
    }

    private static boolean isTarget(TableName table, MaterializedView view, Lineage lineage) {
        return lineage.local(lineage.storage(table)).equals(lineage.local(view.target()));
    }
}
