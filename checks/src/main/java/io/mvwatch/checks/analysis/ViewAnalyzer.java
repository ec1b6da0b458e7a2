package io.mvwatch.checks.analysis;

import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.analysis.ViewAnalysis.Feature;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.WindowCall;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a {@link ViewAnalysis}, following the leftmost table of each FROM down to the source. */
final class ViewAnalyzer {
    private final NameResolver names;
    private final Query root;
    private final Map<String, Query> namedQueries = new HashMap<>();
    private final List<Expression> withExpressions = new ArrayList<>();
    private final List<SourceExpression> filters = new ArrayList<>();
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);
    private List<SourceExpression> groupKeys = List.of();

    ViewAnalyzer(NameResolver names, Query root) {
        this.names = names;
        this.root = root;
    }

    ViewAnalysis read() {
        List<Output> outputs = outputs(root);
        TableName source = Queries.source(root).map(Relation.Table::name).orElse(null);
        if (Queries.tables(root).stream()
                        .filter(table -> table.name().equals(source))
                        .count()
                > 1) {
            features.add(Feature.CROSSES_KEYS);
        }
        if (filters.stream().anyMatch(SourceExpression::isLookedUp)) {
            features.add(Feature.FILTERED_BY_LOOKUP);
        }
        return new ViewAnalysis(outputs, groupKeys, List.copyOf(filters), Set.copyOf(features));
    }

    private List<Output> outputs(Query query) {
        Select select = Queries.branches(query).get(0);
        for (Select.With with : select.with()) {
            if (with instanceof Select.WithQuery named) {
                namedQueries.put(named.name(), named.query());
            } else if (with instanceof Select.WithExpression named) {
                withExpressions.add(named.expression());
            }
        }
        List<Expression> clauses = new ArrayList<>(withExpressions);
        clauses.addAll(select.items());
        Stream.of(select.prewhere(), select.where()).filter(Objects::nonNull).forEach(clauses::add);
        if (select.groupBy() != null) {
            clauses.addAll(select.groupBy().keys());
        }
        Aliases aliases = new Aliases(clauses);
        Scope scope = select.from() == null ? Scope.EMPTY : scope(select.from(), aliases);
        boolean aggregates = select.groupBy() != null
                || select.items().stream().anyMatch(item -> !aggregatesIn(item).isEmpty());
        Function<Identifier, Expression> column = name -> aggregates ? sealed(scope.trace(name)) : scope.trace(name);
        UnaryOperator<Expression> trace = expression -> markWindows(aliases.expand(expression, column));

        List<Output> outputs = new ArrayList<>();
        for (Asterisks.Item item : Asterisks.expand(select.items(), scope)) {
            Expression value = item.column() == null
                    ? trace.apply(item.expression())
                    : item.column().value();
            Expression local = aliases.expand(item.expression(), name -> qualified(name, scope, aliases));
            outputs.add(new Output(item.name(), new SourceExpression(value), aggregatesIn(value), local));
        }
        Stream.of(select.prewhere(), select.where())
                .filter(Objects::nonNull)
                .flatMap(condition -> Expressions.conjuncts(trace.apply(condition)).stream())
                .forEach(condition -> filters.add(new SourceExpression(sealed(condition))));
        if (aggregates) {
            features.add(Feature.GROUPED);
            groupKeys = groupKeys(select.groupBy(), outputs, trace);
        }
        noteFeatures(query, select);
        return outputs;
    }

    private void noteFeatures(Query query, Select select) {
        if (query instanceof Query.SetOperation) {
            features.add(Feature.UNION);
        }
        if (select.distinct()) {
            features.add(Feature.DISTINCT);
        }
        if (select.from() instanceof Relation.ArrayJoin
                || Queries.expressions(select).stream()
                        .flatMap(each -> Expressions.find(each, Call.class).stream())
                        .anyMatch(call -> call.name().equals("arrayJoin"))) {
            features.add(Feature.UNNESTS);
        }
        boolean windows = Queries.expressions(select).stream()
                .anyMatch(each -> !Expressions.find(each, WindowCall.class).isEmpty());
        boolean subtotals = select.groupBy() != null && select.groupBy().grouping() != Select.Grouping.PLAIN;
        if (windows || subtotals || select.limit() != null || select.limitBy() != null) {
            features.add(Feature.CROSSES_KEYS);
        }
    }

    private static List<SourceExpression> groupKeys(
            Select.@Nullable GroupBy groupBy, List<Output> outputs, UnaryOperator<Expression> trace) {
        if (groupBy == null) {
            return List.of();
        }
        if (groupBy.all()) {
            return outputs.stream()
                    .filter(output -> !output.isAggregated())
                    .map(Output::value)
                    .toList();
        }
        return groupBy.keys().stream()
                .flatMap(key -> Expressions.tupleElements(key).stream())
                .map(key -> key instanceof Literal.Whole position
                                && position.value().intValue() >= 1
                                && position.value().intValue() <= outputs.size()
                        ? outputs.get(position.value().intValue() - 1).value()
                        : new SourceExpression(trace.apply(key)))
                .toList();
    }

    private Scope scope(Relation relation, Aliases aliases) {
        if (relation instanceof Relation.Table table) {
            Query named = table.name().isQualified()
                    ? null
                    : namedQueries.remove(table.name().name());
            return named == null ? tableScope(table) : derivedScope(named, table.visibleName());
        }
        if (relation instanceof Relation.Derived derived) {
            return derivedScope(derived.query(), Objects.requireNonNullElse(derived.alias(), ""));
        }
        if (relation instanceof Relation.Join join) {
            if (join.kind() != Relation.JoinKind.LEFT
                    || join.strictness() == Relation.Strictness.SEMI
                    || join.strictness() == Relation.Strictness.ANTI) {
                features.add(Feature.FILTERED_BY_LOOKUP);
            }
            if (join.kind() == Relation.JoinKind.RIGHT
                    || join.kind() == Relation.JoinKind.FULL
                    || (join.kind() == Relation.JoinKind.INNER && join.strictness() == Relation.Strictness.ANY)) {
                features.add(Feature.CROSSES_KEYS);
            }
            return scope(join.left(), aliases)
                    .joinedWith(join.right() instanceof Relation.Table table ? tableScope(table) : Scope.EMPTY);
        }
        return relation instanceof Relation.ArrayJoin join ? arrayJoinScope(join, aliases) : Scope.EMPTY;
    }

    private Scope arrayJoinScope(Relation.ArrayJoin join, Aliases aliases) {
        Scope input = scope(join.input(), aliases);
        Scope scope = input;
        for (Expression array : join.arrays()) {
            String name = array instanceof Aliased aliased ? aliased.alias() : Sql.columnName(array);
            scope = scope.withElements(name, aliases.expand(array, input::trace));
        }
        return scope;
    }

    private Scope tableScope(Relation.Table table) {
        Set<String> inAsterisk = Set.copyOf(names.asteriskColumns(table.name()));
        return new Scope(
                names.columns(table.name()).stream()
                        .map(name -> new Scope.Entry(
                                table.visibleName(), name, stored(table.name(), name), inAsterisk.contains(name)))
                        .toList(),
                false);
    }

    /** A column in terms of stored ones. ClickHouse refuses ALIAS columns that depend on each other in a circle. */
    private Expression stored(TableName table, String column) {
        return names.aliasExpression(table, column)
                .map(value -> Expressions.substitute(
                        value,
                        Expressions.freeNames(value).stream()
                                .collect(toMap(read -> read, read -> stored(table, read)))))
                .map(SourceExpression::new)
                // The column's own name stays where it can, since only that has the column's type.
                .filter(value -> !value.isPerSourceRow())
                .map(SourceExpression::expression)
                .orElse(Identifier.of(column));
    }

    private Scope derivedScope(Query query, String qualifier) {
        return new Scope(
                outputs(query).stream()
                        .map(output -> new Scope.Entry(
                                qualifier, output.name(), output.value().expression(), true))
                        .toList(),
                false);
    }

    private static Expression qualified(Identifier name, Scope scope, Aliases aliases) {
        return scope.find(name)
                .filter(entry ->
                        aliases.defines(name.name()) && !entry.qualifier().isEmpty())
                .<Expression>map(entry -> Identifier.of(entry.qualifier(), entry.name()))
                .orElse(name);
    }

    /** Hides an inner level's aggregates, which are plain values to the level that reads them. */
    private Expression sealed(Expression value) {
        return Expressions.rewrite(
                value,
                node -> node instanceof Call call && names.isAggregate(call.name())
                        ? SourceExpression.derivedFrom(new Call("tuple", call.arguments()))
                        : node);
    }

    private static Expression markWindows(Expression value) {
        return Expressions.rewrite(
                value,
                node -> node instanceof WindowCall window
                        ? SourceExpression.derivedFrom(new Call("tuple", Expressions.children(window)))
                        : node);
    }

    private List<Call> aggregatesIn(Expression expression) {
        return Expressions.find(expression, Call.class).stream()
                .filter(call -> names.isAggregate(call.name()))
                .toList();
    }
}
