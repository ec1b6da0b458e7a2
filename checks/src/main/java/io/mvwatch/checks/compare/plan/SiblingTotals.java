package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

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
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the targets of two views whose source keeps no rows, on what they share: counts and sums under the same
 * filter, rolled up to the coarser of their time keys.
 */
final class SiblingTotals {
    private static final Expression COUNT = expression("count()");
    private static final String TIME = "mvw_time";

    /** {@code totals} leads from an aggregate over the source to its share in one row of the target. */
    private record Side(
            MaterializedView view, ViewAnalysis analysis, TableInfo target, Map<Expression, Expression> totals) {}

    /** A time key as an expression over each target. */
    private record CommonTime(String name, DataType type, long step, Expression own, Expression sibling) {}

    private final Lineage lineage;

    SiblingTotals(Lineage lineage) {
        this.lineage = lineage;
    }

    /** The plan against the sibling that shares a time key, and then the one that has run longest. */
    Optional<AuditPlan> plan(MaterializedView view) {
        TableInfo source =
                lineage.source(view).filter(table -> table.kind().keepsNoRows()).orElse(null);
        Side own = side(view).orElse(null);
        if (source == null || own == null) {
            return Optional.empty();
        }
        return lineage.readers(source.name()).stream()
                .filter(other -> !other.equals(view))
                .flatMap(other -> side(other).stream())
                .filter(other -> Set.copyOf(other.analysis().filters())
                                .equals(Set.copyOf(own.analysis().filters()))
                        && !Collections.disjoint(
                                other.totals().keySet(), own.totals().keySet()))
                .map(other -> plan(own, other, commonTime(own, other, source).orElse(null)))
                .min(Comparator.comparing((AuditPlan plan) -> plan.timeKey() == null)
                        .thenComparing(plan ->
                                plan.inputs().get(0).sibling().orElseThrow().changedAt()));
    }

    /** Each count or sum over the source that the target keeps whole, with a count first. */
    static Map<Expression, Expression> totals(
            MaterializedView view, ViewAnalysis analysis, TableInfo target, Lineage lineage) {
        Map<Expression, Expression> totals = new TreeMap<>(
                Comparator.comparing((Expression total) -> !total.equals(COUNT)).thenComparing(Sql::print));
        boolean plain = target.kind() == TableKind.MERGE_TREE;
        if (!(view.query() instanceof Select select)
                || select.having() != null
                || !lineage.lookups(view).isEmpty()
                || !Set.of(ViewAnalysis.Feature.GROUPED).containsAll(analysis.features())
                || !analysis.filters().stream().allMatch(SourceExpression::isPerSourceRow)
                || !(plain || target.kind().combines())) {
            return totals;
        }
        if (plain && analysis.isRowWise()) {
            totals.put(COUNT, TRUE);
        }
        for (Output output : analysis.outputs()) {
            ColumnInfo column = target.column(output.name())
                    .filter(each -> each.isStored() && !each.expires())
                    .orElse(null);
            if (column == null
                    || column.type() == null
                    || !output.value().isPerSourceRow()
                    || !(plain
                            || MeasurePlanner.engineFold(target, column)
                                    .filter(fold -> fold.matches("sum|(sum|count)(If)?Merge"))
                                    .isPresent())) {
                continue;
            }
            total(output, analysis)
                    .ifPresent(total -> share(column).ifPresent(share -> totals.putIfAbsent(total, share)));
        }
        return totals;
    }

    /** The outputs that are a date or time and follow one column of the source. */
    static List<Output> times(ViewAnalysis analysis, TableInfo target) {
        return analysis.outputs().stream()
                .filter(output -> !output.isAggregated()
                        && output.value().isPerSourceRow()
                        && TimeSteps.orderedBy(output.value().expression()).isPresent())
                .filter(output -> target.column(output.name())
                        .filter(column -> column.holdsTime()
                                && !requireNonNull(column.type()).isNullable()
                                && (!target.kind().merges() || target.mergeKey().contains(name(column.name()))))
                        .isPresent())
                .toList();
    }

    private static Optional<Expression> total(Output output, ViewAnalysis analysis) {
        if (!output.isAggregated()) {
            Expression value = output.value().expression();
            return analysis.isRowWise()
                    ? Optional.of(RowCounts.isOne(value) ? COUNT : expression("sum(_1)", value))
                    : Optional.empty();
        }
        return output.soleAggregate()
                .filter(call -> AggregateName.base(call.name()).matches("count|sum")
                        && !AggregateName.mergesStates(call.name()))
                .map(call ->
                        RowCounts.isCount(output) && Expressions.freeNames(call).isEmpty()
                                ? COUNT
                                : call.withName(AggregateName.finished(call.name())));
    }

    /** Floats are left out, since the two targets round them differently. */
    private static Optional<Expression> share(ColumnInfo column) {
        DataType type = requireNonNull(column.type());
        if (type instanceof AggregateFunctionType state) {
            return Optional.of(expression("finalizeAggregation(_1)", name(column.name())))
                    .filter(unused -> AggregateName.base(state.function()).equals("count")
                            || state.arguments().get(0).unwrapped().isNativeInteger());
        }
        return Optional.of(name(column.name()))
                .filter(unused -> type.unwrapped().isNativeInteger());
    }

    private Optional<Side> side(MaterializedView view) {
        Query query = view.query();
        TableInfo target = lineage.schema().table(view.target()).orElse(null);
        if (query == null || target == null || lineage.writers(view.target()).size() > 1) {
            return Optional.empty();
        }
        ViewAnalysis analysis = ViewAnalysis.of(query, lineage.schema());
        return Optional.of(new Side(view, analysis, target, totals(view, analysis, target, lineage)));
    }

    private static Optional<CommonTime> commonTime(Side own, Side other, TableInfo source) {
        return times(own.analysis(), own.target()).stream()
                .flatMap(mine -> times(other.analysis(), other.target()).stream()
                        .flatMap(theirs -> commonTime(own, mine, other, theirs, source).stream()))
                .min(Comparator.comparingLong(CommonTime::step));
    }

    private static Optional<CommonTime> commonTime(Side own, Output mine, Side other, Output theirs, TableInfo source) {
        Expression ownValue = mine.value().expression();
        Expression otherValue = theirs.value().expression();
        boolean ownIsCoarser = TimeSteps.step(ownValue) > TimeSteps.step(otherValue)
                || theirs.value().bareColumn().isPresent();
        Output coarse = ownIsCoarser ? mine : theirs;
        Output fine = ownIsCoarser ? theirs : mine;
        ColumnInfo column = TimeSteps.orderedBy(ownValue)
                .filter(name -> TimeSteps.orderedBy(otherValue).equals(Optional.of(name)))
                .flatMap(source::column)
                .orElse(null);
        long step = TimeSteps.step(coarse.value().expression());
        long fineStep = TimeSteps.step(fine.value().expression());
        boolean same = ownValue.equals(otherValue);
        // Days in different time zones do not nest, and nor do weeks in months.
        boolean nests = fine.value().bareColumn().isPresent()
                || (step > fineStep
                        && step % fineStep == 0
                        && fineStep <= TimeSteps.DAY
                        && Stream.of(ownValue, otherValue)
                                .allMatch(value -> Expressions.find(value, Literal.Text.class)
                                        .isEmpty()));
        if (column == null || !(same || (nests && column.holdsTime()))) {
            return Optional.empty();
        }
        DataType type = requireNonNull((ownIsCoarser ? own : other)
                        .target()
                        .column(coarse.name())
                        .orElseThrow()
                        .type())
                .plain();
        Expression rolledUp = expression(
                "CAST(_1, _2)",
                same
                        ? name(fine.name())
                        : Expressions.substitute(
                                coarse.value().expression(),
                                Map.of(
                                        column.name(),
                                        expression("CAST(_1, _2)", name(fine.name()), column.typeName()))),
                type);
        return Optional.of(new CommonTime(
                coarse.name(),
                type,
                Math.max(step, type.isDate() ? TimeSteps.DAY : 1),
                ownIsCoarser ? name(coarse.name()) : rolledUp,
                ownIsCoarser ? rolledUp : name(coarse.name())));
    }

    private AuditPlan plan(Side own, Side other, @Nullable CommonTime time) {
        List<Expression> items = new ArrayList<>();
        List<PlannedColumn> keys = new ArrayList<>();
        if (time != null) {
            items.add(alias(time.sibling(), TIME));
            keys.add(new PlannedColumn(time.name(), time.type(), time.type(), List.of(name(TIME)), time.own()));
        }
        List<Measure> measures = new ArrayList<>();
        Set<String> compared = new HashSet<>();
        own.totals().forEach((total, share) -> {
            Expression theirs = other.totals().get(total);
            if (theirs != null) {
                String output = "mvw_total" + measures.size();
                items.add(alias(expression("sum(toInt64(ifNull(_1, 0)))", theirs), output));
                compared.addAll(Expressions.freeNames(share));
                measures.add(new Measure(
                        new PlannedColumn(
                                Sql.print(total),
                                Types.INT64,
                                Types.INT64,
                                List.of(name(output)),
                                expression("toInt64(ifNull(_1, 0))", share)),
                        "sum",
                        List.of(),
                        Types.INT64,
                        Measure.Match.VALUE,
                        Measure.Judged.ALWAYS,
                        total.equals(COUNT) ? Measure.Tallies.ROWS : Measure.Tallies.DIRECTION,
                        Map.of()));
            }
        });
        Query query = select(
                "SELECT _1 FROM _2 GROUP BY _3",
                items,
                other.target().name(),
                time == null ? List.of() : List.of(name(TIME)));
        ViewInput input = ViewInput.of(
                own.view(),
                other.target(),
                new ViewInput.Origin.Totals(other.view()),
                query,
                ViewAnalysis.of(query, lineage.schema()),
                Map.of());
        List<Omission> leftOut = own.target().columns().stream()
                .filter(column -> column.isStored() && !compared.contains(column.name()))
                .map(column -> new Omission(
                        Omission.Kind.COLUMN,
                        column.name(),
                        "only the totals that " + other.view().name() + " keeps too were compared"))
                .toList();
        return new AuditPlan(
                own.target(),
                List.of(input),
                Map.of(),
                new Comparison.Groups(keys, measures, true, true, false),
                false,
                time == null ? null : new TimeKey(keys.get(0), time.step()),
                Map.of(),
                null,
                leftOut);
    }
}
