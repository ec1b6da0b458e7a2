package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Types;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The counts and sums over its source that one view's target keeps whole.
 *
 * @param shares for each of them, its share in one row of the target; a count comes first
 */
record KeptTotals(MaterializedView view, ViewAnalysis analysis, TableInfo target, Map<Total, Share> shares) {
    private static final Expression COUNT = expression("count()");

    /** An aggregate over the source rows that meet all the conditions, whether WHERE or -If states them. */
    record Total(Expression aggregate, Set<Expression> conditions) {
        boolean countsRows() {
            return aggregate.equals(COUNT);
        }
    }

    /** {@code whole} is whether it is an integer, and so compared exactly. */
    record Share(Expression value, boolean whole) {}

    static KeptTotals of(MaterializedView view, TableInfo target, Lineage lineage) {
        ViewAnalysis analysis = ViewAnalysis.of(requireNonNull(view.query()), lineage.schema());
        Map<Total, Share> shares = new TreeMap<>(Comparator.comparing((Total total) -> !total.countsRows())
                .thenComparing(total -> total.conditions().size())
                .thenComparing(total -> Sql.print(total.aggregate())
                        + total.conditions().stream().map(Sql::print).sorted().toList()));
        KeptTotals kept = new KeptTotals(view, analysis, target, shares);
        boolean plain = target.kind() == TableKind.MERGE_TREE;
        if (!(view.query() instanceof Select select)
                || select.having() != null
                || !lineage.lookups(view).isEmpty()
                || !Set.of(ViewAnalysis.Feature.GROUPED).containsAll(analysis.features())
                || !analysis.filters().stream().allMatch(SourceExpression::isPerSourceRow)
                || !(plain || target.kind().combines())) {
            return kept;
        }
        if (plain && analysis.isRowWise()) {
            shares.put(kept.total(COUNT, List.of()), new Share(TRUE, true));
        }
        for (Output output : analysis.outputs()) {
            target.column(output.name())
                    .filter(column -> column.isStored()
                            && !column.expires()
                            && column.type() != null
                            && output.value().isPerSourceRow()
                            && (plain
                                    || MeasurePlanner.engineFold(target, column)
                                            .filter(fold -> fold.matches("sum|(sum|count)(If)?Merge"))
                                            .isPresent()))
                    .flatMap(column -> kept.share(column, output))
                    .ifPresent(share -> kept.total(output).ifPresent(total -> shares.putIfAbsent(total, share)));
        }
        return kept;
    }

    /** The share of a total that this target keeps, or can give by a condition on columns that it keeps apart. */
    Optional<Share> share(Total wanted) {
        return shares.entrySet().stream()
                .filter(kept -> kept.getKey().aggregate().equals(wanted.aggregate())
                        && wanted.conditions().containsAll(kept.getKey().conditions()))
                .flatMap(kept ->
                        overTarget(all(List.copyOf(Sets.difference(
                                        wanted.conditions(), kept.getKey().conditions()))))
                                .stream()
                                .map(condition -> condition.equals(TRUE)
                                        ? kept.getValue()
                                        : new Share(
                                                expression(
                                                        "if(_1, _2, 0)",
                                                        condition,
                                                        kept.getValue().value()),
                                                kept.getValue().whole())))
                .findFirst();
    }

    /** The outputs that are a date or time and follow one column of the source. */
    List<Output> times() {
        return analysis.outputs().stream()
                .filter(output ->
                        TimeSteps.orderedBy(output.value().expression()).isPresent())
                .filter(output -> keptApart(output)
                        .filter(column -> column.holdsTime()
                                && !requireNonNull(column.type()).isNullable())
                        .isPresent())
                .toList();
    }

    private Optional<ColumnInfo> keptApart(Output output) {
        return target.column(output.name())
                .filter(column -> !output.isAggregated()
                        && output.value().isPerSourceRow()
                        && !column.expires()
                        && (!target.kind().merges() || target.mergeKey().contains(name(column.name()))));
    }

    private Optional<Expression> overTarget(Expression condition) {
        Map<String, Expression> columns = new HashMap<>();
        for (Output output : analysis.outputs()) {
            output.value()
                    .bareColumn()
                    .ifPresent(source -> keptApart(output)
                            .filter(column -> view.columns().stream()
                                    .anyMatch(written -> written.name().equals(column.name())
                                            && written.type() != null
                                            && column.type() != null
                                            && written.type()
                                                    .plain()
                                                    .equals(column.type().plain())))
                            .ifPresent(column -> columns.put(source, name(column.name()))));
        }
        return columns.keySet().containsAll(Expressions.freeNames(condition))
                ? Optional.of(Expressions.substitute(condition, columns))
                : Optional.empty();
    }

    private Optional<Total> total(Output output) {
        if (!output.isAggregated()) {
            Expression value = output.value().expression();
            return Optional.of(total(RowCounts.isOne(value) ? COUNT : expression("sum(_1)", value), List.of()))
                    .filter(unused -> analysis.isRowWise());
        }
        return output.soleAggregate()
                .filter(call -> AggregateName.base(call.name()).matches("count|sum")
                        && !AggregateName.mergesStates(call.name()))
                .map(call -> {
                    int values = call.arguments().size() - (AggregateName.isConditional(call.name()) ? 1 : 0);
                    Call plain = Call.of(
                            AggregateName.base(call.name()),
                            call.arguments().subList(0, values).toArray(Expression[]::new));
                    boolean counts = plain.name().equals("count")
                            ? Expressions.freeNames(plain).isEmpty()
                            : RowCounts.isOne(plain.arguments().get(0));
                    return total(
                            counts ? COUNT : plain,
                            call.arguments().subList(values, call.arguments().size()));
                });
    }

    private Total total(Expression aggregate, List<Expression> conditions) {
        return new Total(
                aggregate,
                Stream.concat(analysis.filters().stream().map(SourceExpression::expression), conditions.stream())
                        .flatMap(condition -> Expressions.conjuncts(condition).stream())
                        .collect(toSet()));
    }

    /** A column that rounds what the view writes is left out, since the two targets would round differently. */
    private Optional<Share> share(ColumnInfo column, Output output) {
        DataType type = requireNonNull(column.type());
        DataType number = type instanceof AggregateFunctionType state
                ? (AggregateName.base(state.function()).equals("count")
                        ? Types.UINT64
                        : state.arguments().get(0).unwrapped())
                : type.unwrapped();
        boolean asWritten = type instanceof AggregateFunctionType
                || view.columns().stream()
                        .filter(written -> written.name().equals(output.name()))
                        .allMatch(written -> written.type() != null
                                && (written.type().unwrapped().isInteger()
                                        || number.equals(Types.FLOAT64)
                                        || (written.type().unwrapped() instanceof DecimalType from
                                                && number instanceof DecimalType to
                                                && from.scale() <= to.scale())));
        return Optional.of(new Share(
                        type instanceof AggregateFunctionType
                                ? expression("finalizeAggregation(_1)", name(column.name()))
                                : name(column.name()),
                        number.isNativeInteger()))
                .filter(unused -> asWritten
                        && (number.isNativeInteger() || number.equals(Types.FLOAT64) || number instanceof DecimalType));
    }
}
