package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.sql.ColumnTransformer;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the clauses of one SELECT, in the order in which ClickHouse runs them. */
final class SelectPlanner {
    private final Select select;
    private final Resolver resolver;
    private final List<Output> outputs = new ArrayList<>();

    SelectPlanner(Analyzer analyzer, Select select, @Nullable Scope parent) {
        this.select = select;
        this.resolver = new Resolver(analyzer, Scope.of(select, parent));
    }

    static SortKey sortKey(OrderItem item, Term term) {
        if (item.collation() != null || item.fill() != null) {
            throw new UnsupportedException(item.fill() == null ? "COLLATE" : "WITH FILL");
        }
        return new SortKey(term, item.descending(), item.nullsFirst());
    }

    PlannedQuery plan() {

        if (select.prewhere() != null
                && select.from() != null
                && (select.from() instanceof Relation.Join
                        || (Queries.leftmost(select.from()) instanceof Relation.Table table && table.isFinal()))) {
            throw new UnsupportedException("PREWHERE with FINAL or a join");
        }
        Plan plan = new FromPlanner(resolver).plan(select.from());
        select.items().forEach(item -> outputs.addAll(new Projection(resolver).outputs(item)));
        if (outputs.isEmpty()) {
            throw new ExecutionException("The SELECT has no columns");
        }
        resolver.checkRedefinitions();
        requireReplacedNamesUnused();
        plan = filter(filter(plan, optional(select.prewhere()), "PREWHERE"), optional(select.where()), "WHERE");
        List<Term> having = optional(select.having());
        List<Term> qualify = optional(select.qualify());
        List<SortKey> orderBy = orderBy();
        orderBy.forEach(key -> requireOneType(key.term(), Flag.ALLOW_SUSPICIOUS_TYPES_IN_ORDER_BY));
        Select.Limit limitBy = select.limitBy();
        List<Term> limitKeys = limitBy == null
                ? List.of()
                : limitBy.by().size() == 1 && isAll(limitBy.by().get(0)) ? allKeys() : keys(limitBy.by());
        List<Term> late = Stream.of(
                        results(), qualify, orderBy.stream().map(SortKey::term).toList(), limitKeys)
                .flatMap(List::stream)
                .toList();

        plan = filter(
                aggregate(plan, Stream.concat(late.stream(), having.stream()).toList()), having, "HAVING");
        for (Term window : Term.outermost(late, term -> term.is(Operation.Over.class))) {
            plan = new Plan.Windowed(Stages.prepare(plan, window.arguments(), "a window function"), window);
        }
        plan = Stages.prepare(filter(plan, qualify, "QUALIFY"), late, "SELECT");
        if (select.distinct()) {
            plan = Plan.LimitBy.distinct(plan, results());
        }
        return new PlannedQuery(sortAndLimit(plan, orderBy, limitKeys), outputs);
    }

    /** ClickHouse lets {@code * REPLACE} redefine the name in some other clauses too. */
    private void requireReplacedNamesUnused() {
        List<Expression> others = Queries.expressions(select).stream()
                .filter(item -> !(item instanceof Expression.Asterisk))
                .toList();
        select.items().stream()
                .flatMap(item -> item instanceof Expression.Asterisk asterisk
                        ? asterisk.transformers().stream()
                        : Stream.empty())
                .flatMap(transformer -> transformer instanceof ColumnTransformer.Replace replace
                        ? replace.replacements().stream()
                        : Stream.empty())
                .filter(replacement -> others.stream()
                        .anyMatch(other -> Expressions.freeNames(other).contains(replacement.alias())))
                .findFirst()
                .ifPresent(replacement -> {
                    throw new UnsupportedException(
                            "another use, beside its REPLACE, of the name " + replacement.alias());
                });
    }

    private Plan aggregate(Plan input, List<Term> users) {
        List<Term> aggregates = Term.outermost(users, term -> term.is(Operation.Aggregate.class));
        Select.GroupBy groupBy = select.groupBy();
        if (groupBy != null && groupBy.totals()) {
            throw new UnsupportedException("WITH TOTALS");
        }
        List<Term> keys = groupBy == null ? List.of() : groupBy.all() ? allKeys() : groupKeys(groupBy.keys());
        if (keys.isEmpty() && aggregates.isEmpty()) {
            return input;
        }
        keys.forEach(key -> requireOneType(key, Flag.ALLOW_SUSPICIOUS_TYPES_IN_GROUP_BY));
        // ClickHouse loads a dictionary while it plans, to ask whether the attribute is injective.
        keys.stream()
                .map(resolver.analyzer().dictionariesRead()::get)
                .filter(Objects::nonNull)
                .forEach(KeyedTable::preload);
        Plan plan = Stages.prepare(input, keys, "GROUP BY");
        plan = Stages.prepare(
                plan,
                aggregates.stream().flatMap(term -> term.arguments().stream()).toList(),
                "an aggregate function");
        if (groupBy == null || groupBy.grouping() == Select.Grouping.PLAIN) {
            return new Plan.Aggregate(plan, keys, aggregates);
        }
        GroupingSets sets = new GroupingSets(resolver.terms(), plan, keys, aggregates);
        return groupBy.grouping() == Select.Grouping.SETS
                ? sets.listed(groupBy.keys().stream()
                        .map(set -> groupKeys(List.of(set)))
                        .toList())
                : groupBy.grouping() == Select.Grouping.ROLLUP ? sets.rollup() : sets.cube();
    }

    /** {@code GROUP BY (a, b)} groups by a and b. */
    private List<Term> groupKeys(List<Expression> written) {
        return keys(written.stream()
                .flatMap(key ->
                        key instanceof Expression.Call ? Expressions.tupleElements(key).stream() : Stream.of(key))
                .toList());
    }

    /** GROUP BY ALL: the largest parts of the results that hold no aggregate. */
    private List<Term> allKeys() {
        Predicate<Term> spansRows = term -> term.is(Operation.Aggregate.class) || term.is(Operation.Over.class);
        return Term.outermost(
                        results(),
                        term -> term.is(Operation.Aggregate.class)
                                || (!term.needsParameters()
                                        && Term.outermost(List.of(term), spansRows)
                                                .isEmpty()))
                .stream()
                .filter(term -> !spansRows.test(term) && term.constant() == null)
                .toList();
    }

    private Plan sortAndLimit(Plan input, List<SortKey> orderBy, List<Term> limitKeys) {
        Select.Limit limit = select.limit();
        Select.Limit limitBy = select.limitBy();
        long offset = limit == null ? 0 : bound(limit.offset(), 0);
        long count = limit == null ? Long.MAX_VALUE : bound(limit.count(), Long.MAX_VALUE);
        if (limit != null && limit.withTies()) {
            throw new UnsupportedException("LIMIT WITH TIES");
        }
        Plan plan = input;
        if (!orderBy.isEmpty()) {
            plan = new Plan.Sort(
                    plan, orderBy, limitBy != null || offset + count < 0 ? Long.MAX_VALUE : offset + count);
        }
        if (limitBy != null) {
            plan = new Plan.LimitBy(
                    plan, limitKeys, bound(limitBy.offset(), 0), bound(limitBy.count(), Long.MAX_VALUE));
        }
        return limit == null ? plan : new Plan.Limit(plan, offset, count);
    }

    private long bound(@Nullable Expression expression, long absent) {
        return expression == null ? absent : resolver.count(expression, "LIMIT");
    }

    private List<SortKey> orderBy() {
        List<SortKey> keys = new ArrayList<>();
        for (OrderItem item : select.orderBy()) {
            (isAll(item.expression()) ? results() : keys(List.of(item.expression())))
                    .forEach(term -> keys.add(sortKey(item, term)));
        }
        return keys;
    }

    /** Keys, of which a whole number is a position among the results. */
    private List<Term> keys(List<Expression> written) {
        List<Term> keys = new ArrayList<>();
        for (Expression key : written) {
            if (key instanceof Literal.Whole position) {
                if (position.value().signum() == 0
                        || position.value().abs().compareTo(BigInteger.valueOf(outputs.size())) > 0) {
                    throw new ExecutionException("The SELECT has no column at position " + position.value());
                }
                int index = position.value().intValue();
                keys.add(outputs.get(index > 0 ? index - 1 : outputs.size() + index)
                        .term());
            } else {
                keys.addAll(new Projection(resolver).terms(key, Locals.NONE));
            }
        }
        return keys.stream().distinct().toList();
    }

    private List<Term> results() {
        return outputs.stream().map(Output::term).toList();
    }

    private List<Term> optional(@Nullable Expression expression) {
        return expression == null ? List.of() : List.of(resolver.resolve(expression));
    }

    private static Plan filter(Plan input, List<Term> condition, String clause) {
        return condition.isEmpty() ? input : Stages.filter(input, condition.get(0), clause);
    }

    private static boolean isAll(Expression key) {
        return key instanceof Expression.Identifier name && name.name().equalsIgnoreCase("ALL");
    }

    private void requireOneType(Term key, Flag allowing) {
        if (Types.has(key.type(), DataType::isDynamicOrVariant)
                && !resolver.analyzer().environment().isOn(allowing)) {
            throw new ExecutionException(
                    "Without " + allowing.setting() + " a key cannot be of the type " + key.type());
        }
    }
}
