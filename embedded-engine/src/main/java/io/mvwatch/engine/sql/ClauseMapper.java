package io.mvwatch.engine.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rebuilds one SELECT from its mapped expressions, the leaves of its FROM and its WITH queries. */
record ClauseMapper(
        UnaryOperator<Expression> expressions,
        UnaryOperator<Relation> leaves,
        UnaryOperator<Select.WithQuery> namedQueries) {

    Select select(Select select) {
        return new Select(
                select.with().stream().map(this::with).toList(),
                select.distinct(),
                all(select.items()),
                select.from() == null ? null : relation(select.from()),
                optional(select.prewhere()),
                optional(select.where()),
                groupBy(select.groupBy()),
                optional(select.having()),
                select.windows().stream().map(this::window).toList(),
                optional(select.qualify()),
                Expressions.mapOrder(select.orderBy(), expressions),
                select.interpolate(),
                limit(select.limitBy()),
                limit(select.limit()),
                select.settings());
    }

    private Select.With with(Select.With with) {
        return with instanceof Select.WithExpression scalar
                ? new Select.WithExpression(expressions.apply(scalar.expression()))
                : namedQueries.apply((Select.WithQuery) with);
    }

    private Relation relation(Relation relation) {
        if (relation instanceof Relation.Join join) {
            return new Relation.Join(
                    relation(join.left()),
                    relation(join.right()),
                    join.kind(),
                    join.strictness(),
                    join.global(),
                    optional(join.on()),
                    all(join.using()));
        }
        if (relation instanceof Relation.ArrayJoin join) {
            return new Relation.ArrayJoin(relation(join.input()), join.left(), all(join.arrays()));
        }
        if (relation instanceof Relation.TableFunction function) {
            return new Relation.TableFunction(
                    Expressions.mapCall(function.call(), expressions), function.alias(), function.isFinal());
        }
        return leaves.apply(relation);
    }

    private Window.Named window(Window.Named named) {
        return new Window.Named(named.name(), Expressions.mapWindow(named.window(), expressions));
    }

    private Select.@Nullable GroupBy groupBy(Select.@Nullable GroupBy clause) {
        return clause == null
                ? null
                : new Select.GroupBy(all(clause.keys()), clause.all(), clause.grouping(), clause.totals());
    }

    private Select.@Nullable Limit limit(Select.@Nullable Limit limit) {
        return limit == null
                ? null
                : new Select.Limit(
                        optional(limit.count()), optional(limit.offset()), all(limit.by()), limit.withTies());
    }

    private List<Expression> all(List<Expression> list) {
        return Expressions.mapAll(list, expressions);
    }

    private @Nullable Expression optional(@Nullable Expression expression) {
        return expression == null ? null : expressions.apply(expression);
    }
}
