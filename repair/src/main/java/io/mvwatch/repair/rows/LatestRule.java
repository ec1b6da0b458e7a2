package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import java.util.List;

/** For a target that keeps one row of each key. */
final class LatestRule {
    private LatestRule() {}

    /** A key lacks a row if it is absent, or if the source has a higher version. */
    static KeyRule ofReplacing(Sides sides, Comparison.Latest latest, Source source) {
        PlannedColumn versionColumn = latest.version();
        PlannedColumn deletedColumn = latest.deleted();
        Expression version = versionColumn == null ? expression("toUInt8(0)") : sides.value(versionColumn);
        Expression hash =
                sides.hash(sides.columns().stream().filter(sides::isCompared).toList());
        List<Expression> folds = List.of(
                expression(
                        "argMaxIf(_1, (_2, mvw_block, mvw_time), _3) AS mvw_best",
                        sides.row(),
                        version,
                        Sides.EXPECTED),
                expression("argMaxIf(_1, _2, _3) AS mvw_kept", sides.row(), version, Sides.STORED),
                expression("maxIf(_1, _2) AS mvw_top_e", version, Sides.EXPECTED),
                expression("maxIf(_1, _2) AS mvw_top_a", version, Sides.STORED),
                expression("groupUniqArrayIf(_1, _2) AS mvw_written", hash, Sides.EXPECTED),
                expression("argMaxIf(_1, _2, _3) AS mvw_kept_hash", hash, version, Sides.STORED),
                alias(
                        deletedColumn == null
                                ? FALSE
                                : expression(
                                        "argMaxIf(_1, _2, _3) != 0",
                                        sides.value(deletedColumn),
                                        version,
                                        Sides.EXPECTED),
                        "mvw_deleted"));
        Expression isRight = expression("mvw_top_e = mvw_top_a AND has(mvw_written, mvw_kept_hash)");
        return new KeyRule(
                folds,
                List.of(),
                source == Source.SUPERSET
                        ? expression("mvw_ne > 0 AND (_1 OR NOT _2)", Sides.ABSENT, isRight)
                        : expression("mvw_ne > 0 AND if(_1, NOT mvw_deleted, mvw_top_e > mvw_top_a)", Sides.ABSENT),
                TRUE,
                List.of(name("mvw_top_e"), name("mvw_top_a"), name("mvw_kept_hash")),
                expression("[mvw_best]"),
                oneRow(sides, expression("mvw_ne > 0"), isRight));
    }

    /** A key lacks a row if it is absent although its signs do not cancel out. */
    static KeyRule ofCollapsing(Sides sides, Comparison.Signed signed) {
        Expression sign = sides.value(signed.sign());
        Expression hash = sides.hash(signed.values().stream()
                .map(value -> sides.plan().target().column(value.name()).orElseThrow())
                .toList());
        List<Expression> folds = List.of(
                expression("groupArrayIf((_1, _2, _3), _4) AS mvw_rows", hash, sign, sides.row(), Sides.EXPECTED),
                expression("sign(sumIf(_1, _2)) AS mvw_balance_e", sign, Sides.EXPECTED),
                expression("sign(sumIf(_1, _2)) AS mvw_balance_a", sign, Sides.STORED),
                expression("arrayMap(mvw_r -> (mvw_r.1, mvw_r.2), mvw_rows) AS mvw_signs"),
                expression("""
                        arrayFilter(mvw_r -> mvw_r.2 = mvw_balance_e
                            AND sign(arraySum(arrayMap(mvw_o -> if(mvw_o.1 = mvw_r.1, mvw_o.2, 0), mvw_signs))) = mvw_balance_e,
                            mvw_rows) AS mvw_left"""),
                expression("tupleElement(mvw_left[-1], 3) AS mvw_best"),
                expression("arrayUniq(arrayMap(mvw_r -> mvw_r.1, mvw_left)) = 1 AS mvw_one_left"),
                expression("argMaxIf(_1, _2, _3) AS mvw_kept", sides.row(), sign, Sides.STORED));
        return new KeyRule(
                folds,
                List.of(),
                expression("mvw_balance_e != 0 AND mvw_balance_a != mvw_balance_e"),
                expression("_1 AND mvw_one_left", Sides.ABSENT),
                List.of(name("mvw_balance_e"), name("mvw_balance_a")),
                expression("[mvw_best]"),
                oneRow(sides, expression("mvw_balance_e != 0"), expression("NOT mvw_one_left")));
    }

    private static Expression oneRow(Sides sides, Expression exists, Expression keepsStored) {
        return expression(
                "arraySlice(multiIf(_1, [mvw_best], _2, [mvw_kept], [_3]), 1, _4)",
                Sides.ABSENT,
                keepsStored,
                sides.keeping(name("mvw_best"), name("mvw_kept")),
                exists);
    }
}
