package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import java.util.ArrayList;
import java.util.List;

/** Judges a key of which the target keeps a row that the views wrote, rather than a fold of them. */
final class ReplacingSql {
    private static final String EXPECTED = KeySql.EXPECTED;
    private static final String ACTUAL = KeySql.ACTUAL;
    private static final String FOREIGN_ROW = "NOT hasAll(mvw_written, mvw_kept)";

    private final List<SideValue> values = new ArrayList<>();
    private final List<String> folds = new ArrayList<>();
    private final List<KeySql.Shown> columns = new ArrayList<>();

    private ReplacingSql() {}

    static KeySql latest(Comparison.Latest latest) {
        ReplacingSql sql = new ReplacingSql();
        String version = latest.version() == null ? "toUInt8(0)" : sql.add(latest.version());
        sql.foldBothSides("maxIf(" + version + ", %s)", "mvw_top");
        if (latest.version() != null) {
            sql.columns.add(new KeySql.Shown(
                    latest.version().name(),
                    "mvw_top_e",
                    "mvw_top_a",
                    "mvw_top_e != mvw_top_a",
                    List.of("mvw_top_e", "mvw_top_a")));
        }
        sql.addRows(latest.values(), version, "1");
        String deleted = "0";
        if (latest.deleted() != null) {
            String isDeleted = EXPECTED + " AND " + sql.add(latest.deleted()) + " != 0";
            sql.folds.add(
                    "countIf(%1$s) > 0 AND maxIf(%2$s, %1$s) = mvw_top_e AS mvw_deleted".formatted(isDeleted, version));
            deleted = "mvw_deleted";
        }
        String differs = latest.keepsReplacedRows()
                ? "(mvw_top_e > mvw_top_a OR (mvw_top_e = mvw_top_a AND " + FOREIGN_ROW + "))"
                : "(mvw_top_e != mvw_top_a OR " + FOREIGN_ROW + ")";
        return new KeySql(
                sql.values,
                sql.folds,
                side("mvw_top_e", "mvw_ne"),
                side("mvw_top_a", "mvw_na"),
                false,
                deleted,
                latest.keepsReplacedRows() ? "1" : "0",
                differs,
                sql.columns,
                List.of());
    }

    static KeySql signed(Comparison.Signed signed) {
        ReplacingSql sql = new ReplacingSql();
        String sign = sql.add(signed.sign());
        // A merge keeps at most one row of each sign, so only the direction of the balance survives.
        sql.foldBothSides("least(1, greatest(-1, sumIf(" + sign + ", %s)))", "mvw_balance");
        String unbalanced = "mvw_balance_e != mvw_balance_a";
        sql.columns.add(new KeySql.Shown(
                signed.sign().name(),
                "mvw_balance_e",
                "mvw_balance_a",
                unbalanced,
                List.of("mvw_balance_e", "mvw_balance_a")));
        sql.addRows(signed.values(), sign, sign + " > 0");
        return new KeySql(
                sql.values,
                sql.folds,
                new KeySql.Side("mvw_balance_e", "(mvw_balance_e > 0)"),
                new KeySql.Side("mvw_balance_a", "(mvw_balance_a > 0)"),
                false,
                "mvw_balance_e = 0",
                "mvw_balance_a = 0",
                "(" + unbalanced + " OR (mvw_balance_e > 0 AND " + FOREIGN_ROW + "))",
                sql.columns,
                List.of());
    }

    private static KeySql.Side side(String version, String count) {
        return new KeySql.Side("(" + count + " > 0) + toFloat64(" + version + ")", "(" + count + " > 0)");
    }

    private void addRows(List<PlannedColumn> compared, String rank, String counted) {
        List<String> row = new ArrayList<>(List.of(rank));
        for (PlannedColumn column : compared) {
            String value = add(column);
            row.add(value);
            // In a tuple NULL is a value like any other, which argMax would otherwise skip.
            foldBothSides("tupleElement(argMaxIf(tuple(" + value + "), " + rank + ", %s), 1)", value);
            columns.add(new KeySql.Shown(
                    column.name(),
                    value + "_e",
                    value + "_a",
                    "NOT (" + FloatEquality.sameText(value + "_e", value + "_a") + ")",
                    List.of("arraySort(mvw_written)", "arraySort(mvw_kept)")));
        }
        String hashes =
                "groupUniqArrayIf(cityHash64(toString(tuple(" + String.join(", ", row) + "))), %s AND " + counted + ")";
        folds.add(hashes.formatted(EXPECTED) + " AS mvw_written");
        folds.add(hashes.formatted(ACTUAL) + " AS mvw_kept");
    }

    private void foldBothSides(String fold, String name) {
        folds.add(fold.formatted(EXPECTED) + " AS " + name + "_e");
        folds.add(fold.formatted(ACTUAL) + " AS " + name + "_a");
    }

    private String add(PlannedColumn column) {
        values.add(new SideValue.OfColumn(column));
        return "mvw_v" + (values.size() - 1);
    }
}
