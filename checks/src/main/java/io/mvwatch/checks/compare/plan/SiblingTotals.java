package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the targets of two views whose source keeps no rows, on what they share: counts and sums under the same
 * filter, rolled up to the coarser of their time keys.
 */
final class SiblingTotals {

    private static final String TIME = "mvw_time";

    /** A time key as an expression over each target. */
    private record CommonTime(String name, DataType type, long step, Expression own, Expression sibling) {}

    private final Lineage lineage;

    SiblingTotals(Lineage lineage) {
        this.lineage = lineage;
    }

    /** A plan against each sibling: first those that share a time key, and of them the one that has run longest. */
    List<AuditPlan> plans(MaterializedView view) {
        TableInfo source =
                lineage.source(view).filter(table -> table.kind().keepsNoRows()).orElse(null);
        KeptTotals own = side(view).orElse(null);
        if (source == null || own == null) {
            return List.of();
        }
        return lineage.readers(source.name()).stream()
                .filter(other -> !other.equals(view))
                .flatMap(other -> side(other).stream())
                .filter(other -> own.shares().keySet().stream()
                        .anyMatch(total -> other.share(total).isPresent()))
                .map(other -> plan(own, other, commonTime(own, other, source).orElse(null)))
                .sorted(Comparator.comparing((AuditPlan plan) -> plan.timeKey() == null)
                        .thenComparing(plan ->
                                plan.inputs().get(0).sibling().orElseThrow().changedAt()))
                .toList();
    }

    private Optional<KeptTotals> side(MaterializedView view) {
        Query query = view.query();
        TableInfo target = lineage.schema().table(view.target()).orElse(null);
        if (query == null || target == null || lineage.writers(view.target()).size() > 1) {
            return Optional.empty();
        }
        return Optional.of(KeptTotals.of(view, target, lineage));
    }

    private static Optional<CommonTime> commonTime(KeptTotals own, KeptTotals other, TableInfo source) {
        return own.times().stream()
                .flatMap(mine ->
                        other.times().stream().flatMap(theirs -> commonTime(own, mine, other, theirs, source).stream()))
                .min(Comparator.comparingLong(CommonTime::step));
    }

    private static Optional<CommonTime> commonTime(
            KeptTotals own, Output mine, KeptTotals other, Output theirs, TableInfo source) {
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

    private AuditPlan plan(KeptTotals own, KeptTotals other, @Nullable CommonTime time) {
        List<Expression> items = new ArrayList<>();
        List<PlannedColumn> keys = new ArrayList<>();
        if (time != null) {
            items.add(alias(time.sibling(), TIME));
            keys.add(new PlannedColumn(time.name(), time.type(), time.type(), List.of(name(TIME)), time.own()));
        }
        List<Measure> measures = new ArrayList<>();
        Set<String> compared = new HashSet<>();
        own.shares()
                .forEach((total, share) -> other.share(total).ifPresent(theirs -> {
                    String output = "mvw_total" + measures.size();
                    DataType type = share.whole() && theirs.whole() ? Types.INT64 : Types.FLOAT64;
                    UnaryOperator<Expression> number = value -> expression("CAST(ifNull(_1, 0), _2)", value, type);
                    items.add(alias(expression("sum(_1)", number.apply(theirs.value())), output));
                    Set<String> columns = Expressions.freeNames(share.value());
                    compared.addAll(columns);
                    measures.add(new Measure(
                            new PlannedColumn(
                                    columns.stream().findFirst().orElse("rows"),
                                    type,
                                    type,
                                    List.of(name(output)),
                                    number.apply(share.value())),
                            "sum",
                            List.of(),
                            type,
                            Measure.Match.VALUE,
                            Measure.Judged.ALWAYS,
                            total.countsRows() ? Measure.Tallies.ROWS : Measure.Tallies.DIRECTION,
                            Map.of()));
                }));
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
