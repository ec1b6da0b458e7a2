package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up one value on both sides for each range, reading only the columns that the value and the filters need. */
public final class TotalsQuery {
    private static final double FLOAT_TOLERANCE = 1e-9;

    /** The totals of one range; {@code order} is the sign of expected minus actual. */
    public record Total(int slice, int order, double expected, double actual) {}

    private final AuditPlan plan;
    private final @Nullable Measure measure;

    private TotalsQuery(AuditPlan plan, @Nullable Measure measure) {
        this.plan = plan;
        this.measure = measure;
    }

    /** Empty if no one value of the target can be expected to move with every row: a count, or its only sum. */
    public static Optional<TotalsQuery> of(AuditPlan plan) {
        if (plan.comparison().keepsReplacedRows()) {
            return Optional.empty();
        }
        if (plan.comparison() instanceof Comparison.Groups groups) {
            List<Measure> additive =
                    groups.measures().stream().filter(Measure::isAdditive).toList();
            return additive.stream()
                    .filter(each -> each.judged() == Measure.Judged.ALWAYS
                            && (each.isState() || each.resultType().unwrapped().isNumber()))
                    .filter(each -> each.tallies() == Measure.Tallies.ROWS
                            || (additive.size() == 1 && (groups.measures().size() == 1 || takesEveryRow(plan, each))))
                    .findFirst()
                    .map(each -> new TotalsQuery(plan, each));
        }
        return plan.comparison() instanceof Comparison.Rows
                ? Optional.of(new TotalsQuery(plan, null))
                : Optional.empty();
    }

    private static boolean takesEveryRow(AuditPlan plan, Measure sum) {
        return plan.inputs().stream()
                .allMatch(input -> input.analysis()
                        .output(sum.column().name())
                        .filter(output -> !output.value().sourceColumns().isEmpty()
                                && output.aggregates().stream()
                                        .allMatch(call ->
                                                AggregateName.base(call.name()).equals("sum")
                                                        && !AggregateName.isConditional(call.name())))
                        .isPresent());
    }

    public boolean countsRows() {
        return measure == null || measure.tallies() == Measure.Tallies.ROWS;
    }

    /** Whether a lost row can only lower the total. */
    public boolean grows() {
        return measure == null || measure.tallies() != Measure.Tallies.NOTHING;
    }

    /** Whether the expected total is simply the number of rows in the sources. */
    public boolean countsAllSourceRows() {
        return countsRows()
                && plan.inputs().stream()
                        .allMatch(input -> input.onlyTable().isPresent()
                                && input.analysis().filters().isEmpty()
                                && (measure == null
                                        ? input.analysis().isRowWise()
                                        : input.rowCounts().isEmpty()
                                                && !(input.origin() instanceof ViewInput.Origin.Totals)
                                                && input
                                                        .analysis()
                                                        .output(measure.column().name())
                                                        .stream()
                                                        .flatMap(output -> output.aggregates().stream())
                                                        .allMatch(call -> Expressions.freeNames(call)
                                                                .isEmpty())));
    }

    /** Whether the actual total is simply the number of rows in the target. */
    public boolean countsAllTargetRows() {
        return measure == null;
    }

    public Query both(Selection selection) {
        return totals(
                selection,
                Stream.concat(
                                IntStream.range(0, plan.inputs().size()).mapToObj(input -> expected(input, selection)),
                                Stream.of(actual(selection)))
                        .toList());
    }

    public Query targetOnly(Selection selection) {
        return totals(selection, List.of(actual(selection)));
    }

    /** Runs one of these queries. It gives one total for each range, also for those without rows. */
    public static List<Total> read(Evaluator evaluator, Query totals, Selection selection) {
        List<Total> rows =
                new ArrayList<>(Collections.nCopies(selection.ranges().size(), new Total(0, 0, 0, 0)));
        evaluator.rows(totals, selection, Total.class).forEach(total -> rows.set(total.slice(), total));
        return rows;
    }

    private Query totals(Selection selection, List<Select> sides) {
        Expression order = isFloat()
                ? expression(
                        "if(abs(sum(mvw_e) - sum(mvw_a)) <= _1 * abs(sum(mvw_e)), 0, if(sum(mvw_e) > sum(mvw_a), 1, -1))",
                        FLOAT_TOLERANCE)
                : expression("if(sum(mvw_e) = sum(mvw_a), 0, if(sum(mvw_e) > sum(mvw_a), 1, -1))");
        return select("""
                SELECT _3 AS slice, _1 AS `order`, toFloat64(sum(mvw_e)) AS expected, toFloat64(sum(mvw_a)) AS actual
                FROM _2 GROUP BY slice""", order, unionAll(sides), selection.rangeNumber(name("mvw_cell")));
    }

    private Select expected(int index, Selection selection) {
        ViewInput input = plan.inputs().get(index);
        Optional<Expression> onSource = input.onlyTable().flatMap(table -> onSource(index));
        SourceRows rows = SourceRows.of(plan, index, selection).orElse(null);
        if (onSource.isPresent() && rows != null) {
            return side(selection, plan.timeKeyOnSource(index), onSource.get(), FALSE, rows.table(), rows.condition());
        }
        return side(
                selection,
                timeKey(key -> key.expected().get(index)),
                fold(column -> column.expected().get(index)),
                FALSE,
                input.query(),
                selection.onOutputs(plan, index));
    }

    private Select actual(Selection selection) {
        return side(
                selection,
                timeKey(PlannedColumn::actual),
                FALSE,
                fold(PlannedColumn::actual),
                plan.storedRows(),
                selection.onTarget(plan));
    }

    /** The total as one aggregate over the source, which spares the view's own grouping. */
    private Optional<Expression> onSource(int index) {
        ViewInput input = plan.inputs().get(index);
        if (measure == null) {
            return Optional.of(expression("count()"))
                    .filter(unused -> input.analysis().isRowWise());
        }
        if (input.analysis().isRowWise()) {
            return measure.column().onSource(plan.inputs(), index).map(value -> Call.of(measure.fold(), value));
        }
        return input.analysis()
                .output(measure.column().name())
                .filter(output ->
                        output.value().isPerSourceRow() && !output.value().isLookedUp())
                .flatMap(Output::soleAggregate)
                .map(call -> call.withName(AggregateName.finished(call.name())));
    }

    private Expression fold(Function<PlannedColumn, Expression> valueOf) {
        return measure == null ? expression("count()") : Call.of(measure.fold(), valueOf.apply(measure.column()));
    }

    private Optional<Expression> timeKey(Function<PlannedColumn, Expression> valueOf) {
        return Optional.ofNullable(plan.timeKey()).map(timeKey -> valueOf.apply(timeKey.key()));
    }

    private Select side(
            Selection selection,
            Optional<Expression> key,
            Expression expected,
            Expression actual,
            Object from,
            Expression condition) {
        Expression position =
                key.map(value -> requireNonNull(plan.timeKey()).position(value)).orElse(FALSE);
        return select(
                "SELECT _1 AS mvw_cell, _2 AS mvw_e, _3 AS mvw_a FROM _4 WHERE _5 GROUP BY mvw_cell",
                selection.cell(position),
                number(expected),
                number(actual),
                from,
                condition);
    }

    /** One type holds the total of any side, with the digits of a decimal. */
    private Expression number(Expression total) {
        return expression(isFloat() ? "toFloat64(ifNull(_1, 0))" : "toDecimal256(ifNull(_1, 0), 18)", total);
    }

    private boolean isFloat() {
        return measure != null && measure.resultType().unwrapped().isFloat();
    }
}
