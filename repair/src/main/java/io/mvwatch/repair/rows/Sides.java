package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.plan.WrittenValues;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that the views should have written and those that the target holds, under the same names: keys as
 * {@code mvw_k0…} and the target's columns as {@code mvw_c0…}.
 */
final class Sides {
    static final Expression EXPECTED = expression("mvw_expected = 1");
    static final Expression STORED = expression("mvw_expected = 0");
    static final Expression ABSENT = expression("mvw_na = 0");

    private final AuditPlan plan;
    private final List<ColumnInfo> columns;

    Sides(AuditPlan plan) {
        this.plan = plan;
        columns = plan.target().columns().stream().filter(ColumnInfo::isStored).toList();
    }

    AuditPlan plan() {
        return plan;
    }

    List<ColumnInfo> columns() {
        return columns;
    }

    List<Expression> keys() {
        return IntStream.range(0, plan.comparison().keys().size())
                .mapToObj(index -> name("mvw_k" + index))
                .toList();
    }

    /** The hash of the keys that pass a test. */
    Expression keyHash(Predicate<PlannedColumn> wanted) {
        List<PlannedColumn> all = plan.comparison().keys();
        return Selection.hash(all.stream().filter(wanted).toList(), key -> name("mvw_k" + all.indexOf(key)));
    }

    Expression value(ColumnInfo column) {
        return name("mvw_c" + columns.indexOf(column));
    }

    Expression value(PlannedColumn column) {
        return value(plan.target().column(column.name()).orElseThrow());
    }

    /** One row of either side, as a tuple. */
    Expression row() {
        return row(this::value);
    }

    Expression row(Function<ColumnInfo, Expression> value) {
        return expression("tuple(_1)", columns.stream().map(value).toList());
    }

    Expression element(Expression row, ColumnInfo column) {
        return expression("tupleElement(_1, _2)", row, columns.indexOf(column) + 1);
    }

    /** The first row with the second's values in the columns that cannot be computed again. */
    Expression keeping(Expression computed, Expression stored) {
        return row(column -> element(isCompared(column) ? computed : stored, column));
    }

    boolean isCompared(ColumnInfo column) {
        return plan.comparison().columns().stream()
                .anyMatch(compared -> Expressions.freeNames(compared.actual()).contains(column.name()));
    }

    /** The stored columns that the audit cannot compute again. */
    List<ColumnInfo> uncompared() {
        return columns.stream().filter(column -> !isCompared(column)).toList();
    }

    /** Whether a view gives the column a value that belongs to the source row, and not to the moment of the insert. */
    boolean followsSourceRow(ColumnInfo column) {
        return outputs(column).anyMatch(output -> !output.value().isVolatile());
    }

    boolean isAggregated(ColumnInfo column) {
        return outputs(column).anyMatch(Output::isAggregated);
    }

    Expression hash(List<ColumnInfo> some) {
        return expression(
                "cityHash64(toString(tuple(0, _1)))",
                some.stream().map(this::value).toList());
    }

    static String plainType(ColumnInfo column) {
        DataType type = column.type();
        return type == null ? column.typeName() : type.plain().toString();
    }

    /** What the views give for a selection, as they give it. */
    Query expectedRows(Selection selection) {
        return unionAll(IntStream.range(0, plan.inputs().size())
                .mapToObj(index -> select(
                        "SELECT _1 FROM _2 WHERE _3",
                        aliased(column -> WrittenValues.stored(
                                plan.target(), column, plan.inputs().get(index))),
                        plan.inputs().get(index).query(),
                        selection.onOutputs(plan, index)))
                .toList());
    }

    List<Expression> aliased(Function<ColumnInfo, Expression> value) {
        return columns.stream()
                .map(column -> alias(value.apply(column), "mvw_c" + columns.indexOf(column)))
                .toList();
    }

    Query union(Selection selection) {
        // FINAL would hide the row that marks a key as deleted.
        boolean versioned = plan.comparison() instanceof Comparison.Latest latest && latest.version() != null;
        Select stored = select(
                "SELECT _1 FROM _2 WHERE _3",
                items(0, PlannedColumn::actual, column -> name(column.name()), helper -> FALSE),
                versioned
                        ? Relation.Table.of(plan.target().name())
                        : Relation.Table.of(plan.target().name())
                                .withFinal(plan.readFinal() || Difference.keepsLastInserted(plan.target())),
                selection.onTarget(plan));
        return unionAll(Stream.concat(
                        IntStream.range(0, plan.inputs().size()).mapToObj(index -> expected(index, selection)),
                        Stream.of(stored))
                .toList());
    }

    private Select expected(int index, Selection selection) {
        ViewInput input = plan.inputs().get(index);
        List<Expression> further = new ArrayList<>();
        List<Expression> items = items(
                1,
                key -> key.expected().get(index),
                column -> WrittenValues.stored(plan.target(), column, input),
                helper -> {
                    Expression output = helper(helper, index);
                    if (output instanceof Literal) {
                        return output;
                    }
                    further.add(alias(output, helper + "_output"));
                    return name(helper + "_output");
                });
        return select("SELECT _1 FROM _2 WHERE _3", items, input.queryWith(further), selection.onOutputs(plan, index));
    }

    private List<Expression> items(
            int side,
            Function<PlannedColumn, Expression> key,
            Function<ColumnInfo, Expression> value,
            Function<String, Expression> helper) {
        List<Expression> items = new ArrayList<>(List.of(expression("toUInt8(_1) AS mvw_expected", side)));
        List<PlannedColumn> keys = plan.comparison().keys();
        for (int index = 0; index < keys.size(); index++) {
            items.add(alias(key.apply(keys.get(index)), "mvw_k" + index));
        }
        items.addAll(aliased(column -> expression("CAST(_1, _2)", value.apply(column), plainType(column))));
        Stream.of("mvw_source_rows", "mvw_expiry", "mvw_block", "mvw_time")
                .forEach(name -> items.add(alias(expression("toFloat64(_1)", helper.apply(name)), name)));
        return items;
    }

    private Expression helper(String name, int index) {
        Comparison.InsertOrder order =
                plan.comparison() instanceof Comparison.Latest latest ? latest.insertOrder() : null;
        return switch (name) {
            case "mvw_source_rows" -> sourceRows(plan.inputs().get(index));
            case "mvw_expiry" -> plan.expiries().getOrDefault(index, FALSE);
            case "mvw_block" -> order == null ? FALSE : order.block().getOrDefault(index, FALSE);
            default -> order == null ? FALSE : order.time().getOrDefault(index, FALSE);
        };
    }

    /** Merges change the number of rows in a source that combines them, so there it is only the last resort. */
    private Expression sourceRows(ViewInput input) {
        boolean hasExactSum = plan.comparison() instanceof Comparison.Groups groups
                && groups.measures().stream().anyMatch(TopUp::isExactSum);
        if (input.source().kind().merges() && hasExactSum) {
            return FALSE;
        }
        return input.query() instanceof Select select && select.groupBy() != null && !select.distinct()
                ? expression("count()")
                : TRUE;
    }

    private Stream<Output> outputs(ColumnInfo column) {
        return plan.inputs().stream().flatMap(input -> input.analysis().output(column.name()).stream());
    }
}
