package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import java.util.List;
import java.util.Set;

/** For a target that keeps every row. A key is a row's compared values, and may occur several times. */
final class MultisetRule {
    private MultisetRule() {}

    static KeyRule of(Sides sides, Comparison.Rows rows, Source source) {
        TimeKey timeKey = sides.plan().timeKey();
        Set<String> sortedBy = sides.plan().target().mergeKeyColumns();
        Expression sortingKey = sides.keyHash(key -> sortedBy.contains(key.name())
                || (timeKey != null && timeKey.key().equals(key)));
        List<ColumnInfo> unknown =
                sides.uncompared().stream().filter(sides::followsSourceRow).toList();
        List<Expression> folds = List.of(
                expression("groupArrayIf(_1, _2) AS mvw_written", sides.row(), Sides.EXPECTED),
                expression("groupArrayIf(_1, _2) AS mvw_kept", sides.row(), Sides.STORED),
                // Of rows that differ only in what cannot be computed again, nothing tells which one is missing.
                alias(
                        unknown.isEmpty()
                                ? TRUE
                                : expression(
                                        "_1 OR minIf(_2, _3) = maxIf(_2, _3)",
                                        Sides.ABSENT,
                                        sides.hash(unknown),
                                        Sides.EXPECTED),
                        "mvw_alike"),
                expression("greatest(toInt64(mvw_ne) - toInt64(mvw_na), 0) AS mvw_short"),
                expression("if(mvw_ne = 0, mvw_na, 0) AS mvw_foreign"),
                alias(sortingKey, "mvw_place"));
        List<Expression> windows = List.of(
                expression("sum(mvw_short) OVER (PARTITION BY mvw_place) AS mvw_short_here"),
                expression("sum(mvw_foreign) OVER (PARTITION BY mvw_place) AS mvw_foreign_here"),
                expression("anyIf(mvw_kept, mvw_foreign > 0) OVER (PARTITION BY mvw_place) AS mvw_earlier"),
                expression("sum(mvw_short) OVER () AS mvw_short_anywhere"));
        // Beside a stored row that the source lacks, an absent one may be that row after an update.
        Expression noUpdate =
                rows.keepsReplacedRows() || source == Source.SUPERSET ? TRUE : expression("mvw_foreign_here = 0");
        Expression missing = expression("arraySlice(mvw_written, 1, mvw_short)");
        return new KeyRule(
                folds,
                windows,
                expression("mvw_short > 0"),
                all(List.of(name("mvw_alike"), noUpdate)),
                List.of(name("mvw_ne"), name("mvw_na")),
                missing,
                sides.uncompared().isEmpty() ? name("mvw_written") : keepingStoredValues(sides, missing));
    }

    /** A row that was updated is known by its sorting key, if it is the only one there that differs. */
    private static Expression keepingStoredValues(Sides sides, Expression missing) {
        Expression paired = expression("mvw_short_here = 1 AND mvw_foreign_here = 1");
        return expression(
                "arrayConcat(arraySlice(mvw_kept, 1, least(mvw_ne, mvw_na) + _1), if(mvw_short > 0 AND _2, [_3], _4))",
                expression(
                        "throwIf(mvw_foreign > 0 AND mvw_short_anywhere > 0 AND NOT _1, _2)",
                        paired,
                        "mvwatch: rows have changed, and nothing tells which of them the stored values of "
                                + sides.uncompared().get(0).name() + " belong to"),
                paired,
                sides.keeping(expression("mvw_written[1]"), expression("mvw_earlier[1]")),
                missing);
    }
}
