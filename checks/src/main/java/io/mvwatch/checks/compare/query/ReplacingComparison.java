package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Judges a key of which the target keeps a row that the views wrote, rather than a combination of them. */
final class ReplacingComparison {
    private static final Expression FOREIGN_ROW = expression("NOT hasAll(mvw_written, mvw_kept)");

    private final List<SideValue> values = new ArrayList<>();
    private final List<Expression> folds = new ArrayList<>();
    private final List<KeyComparison.Shown> columns = new ArrayList<>();

    private ReplacingComparison() {}

    static KeyComparison latest(Comparison.Latest latest) {
        ReplacingComparison key = new ReplacingComparison();
        PlannedColumn versionColumn = latest.version();
        Expression version =
                versionColumn == null ? expression("toUInt8(0)") : key.add(new SideValue.OfColumn(versionColumn));
        key.foldBothSides(side -> expression("maxIf(_1, _2)", version, side), "mvw_top");
        if (versionColumn != null) {
            key.show(versionColumn.name(), "mvw_top");
        }
        Expression rowHash = key.addRows(latest.values(), version, TRUE);
        Expression deleted = FALSE;
        PlannedColumn deletedColumn = latest.deleted();
        if (deletedColumn != null) {
            Expression isDeleted =
                    expression("mvw_input != 0 AND _1 != 0", key.add(new SideValue.OfColumn(deletedColumn)));
            key.folds.add(
                    expression("countIf(_1) > 0 AND maxIf(_2, _1) = mvw_top_e AS mvw_deleted", isDeleted, version));
            deleted = name("mvw_deleted");
        }
        Expression withRepeats =
                expression("toInt64(mvw_na > 0) + greatest(toInt64(mvw_na) - toInt64(greatest(mvw_ne, 1)), 0)");
        Comparison.InsertOrder order = latest.insertOrder();
        Expression stale = order == null ? FALSE : key.isStale(order, rowHash);
        return new KeyComparison(
                key.values,
                key.folds,
                side("mvw_top_e", KeyComparison.EXPECTED_ROWS),
                latest.skipsRepeats() && !latest.keepsReplacedRows()
                        ? new KeyComparison.Side(withRepeats, withRepeats)
                        : side("mvw_top_a", KeyComparison.ACTUAL_ROWS),
                latest.skipsRepeats(),
                deleted,
                latest.keepsReplacedRows() ? TRUE : FALSE,
                expression(
                        latest.keepsReplacedRows()
                                ? "mvw_top_e > mvw_top_a OR (mvw_top_e = mvw_top_a AND _1)"
                                : latest.skipsRepeats() ? "mvw_na > mvw_ne OR _1" : "mvw_top_e != mvw_top_a OR _1",
                        FOREIGN_ROW),
                stale,
                key.columns,
                List.of());
    }

    static KeyComparison signed(Comparison.Signed signed) {
        ReplacingComparison key = new ReplacingComparison();
        Expression sign = key.add(new SideValue.OfColumn(signed.sign()));
        // A merge keeps at most one row of each sign, so only the direction of the balance survives.
        key.foldBothSides(side -> expression("least(1, greatest(-1, sumIf(_1, _2)))", sign, side), "mvw_balance");
        key.show(signed.sign().name(), "mvw_balance");
        key.addRows(signed.values(), sign, expression("_1 > 0", sign));
        return new KeyComparison(
                key.values,
                key.folds,
                new KeyComparison.Side(name("mvw_balance_e"), expression("mvw_balance_e > 0")),
                new KeyComparison.Side(name("mvw_balance_a"), expression("mvw_balance_a > 0")),
                false,
                expression("mvw_balance_e = 0"),
                expression("mvw_balance_a = 0"),
                expression("mvw_balance_e != mvw_balance_a OR (mvw_balance_e > 0 AND _1)", FOREIGN_ROW),
                FALSE,
                key.columns,
                List.of());
    }

    private static KeyComparison.Side side(String version, Expression rows) {
        return new KeyComparison.Side(
                expression("(_1 > 0) + toFloat64(_2)", rows, name(version)), expression("_1 > 0", rows));
    }

    /** The row kept should be the last of the source's last part or, since merges blur that order, its latest by time. */
    private Expression isStale(Comparison.InsertOrder order, Expression rowHash) {
        Expression block = add(new SideValue.Helper(order.block()));
        Expression time = add(new SideValue.Helper(order.time()));
        folds.add(expression("groupUniqArrayIf((_1, _2, _3), mvw_input != 0) AS mvw_order", rowHash, block, time));
        folds.add(expression("maxIf((_1, _2), mvw_input != 0) AS mvw_last", block, time));
        folds.add(expression("maxIf(_1, mvw_input != 0) AS mvw_newest", time));
        return expression(
                "length(mvw_written) > 1 AND NOT arrayExists(mvw_row -> has(mvw_kept, mvw_row.1) AND ((_1 AND mvw_row.2 = mvw_last.1 AND mvw_row.3 = mvw_last.2) OR (_2 AND mvw_row.3 = mvw_newest)), mvw_order)",
                order.block().isEmpty() ? FALSE : TRUE,
                order.time().isEmpty() ? FALSE : TRUE);
    }

    /** Returns the hash of a row. */
    private Expression addRows(List<PlannedColumn> compared, Expression rank, Expression counted) {
        List<Expression> row = new ArrayList<>(List.of(rank));
        for (PlannedColumn column : compared) {
            String name = SideQueries.valueName(values.size());
            Expression value = add(new SideValue.OfColumn(column));
            row.add(value);
            // In a tuple NULL is a value like any other, which argMax would otherwise skip.
            foldBothSides(side -> expression("tupleElement(argMaxIf(tuple(_1), _2, _3), 1)", value, rank, side), name);
            Expression expected = name(name + "_e");
            Expression actual = name(name + "_a");
            columns.add(new KeyComparison.Shown(
                    column.name(),
                    expected,
                    actual,
                    expression("NOT _1", FloatEquality.sameText(expected, actual)),
                    List.of(expression("arraySort(mvw_written)"), expression("arraySort(mvw_kept)"))));
        }
        Expression hash = expression("cityHash64(toString(tuple(_1)))", row);
        folds.add(
                expression("groupUniqArrayIf(_1, _2 AND _3) AS mvw_written", hash, KeyComparison.IS_EXPECTED, counted));
        folds.add(expression("groupUniqArrayIf(_1, _2 AND _3) AS mvw_kept", hash, KeyComparison.IS_ACTUAL, counted));
        return hash;
    }

    private void show(String column, String fold) {
        Expression expected = name(fold + "_e");
        Expression actual = name(fold + "_a");
        columns.add(new KeyComparison.Shown(
                column, expected, actual, expression("_1 != _2", expected, actual), List.of(expected, actual)));
    }

    private void foldBothSides(UnaryOperator<Expression> fold, String name) {
        folds.add(alias(fold.apply(KeyComparison.IS_EXPECTED), name + "_e"));
        folds.add(alias(fold.apply(KeyComparison.IS_ACTUAL), name + "_a"));
    }

    private Expression add(SideValue value) {
        values.add(value);
        return name(SideQueries.valueName(values.size() - 1));
    }
}
