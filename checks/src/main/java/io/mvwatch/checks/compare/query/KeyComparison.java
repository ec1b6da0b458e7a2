package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.engine.sql.Expression;
import java.util.List;

/**
 * The expressions that judge one key. The sides come in as {@code mvw_v0…}; {@code mvw_ne} and {@code mvw_na} count the
 * expected and actual rows of the key.
 *
 * @param values what each side supplies besides its keys
 * @param folds aggregates over the key's rows, each with its alias
 * @param expected what the source gives for the key; {@code actual} is the target's
 * @param countsRows whether the sides' rows are a true count, and not just 1 for a key that exists
 * @param mayBeAbsent whether the target may rightly lack the key; {@code mayBeOrphan}, whether the source may
 * @param differs whether a key that both sides have differs
 * @param stale whether it keeps a row that was not written last
 * @param peaks the expected sums of the narrow integer columns
 */
record KeyComparison(
        List<SideValue> values,
        List<Expression> folds,
        Side expected,
        Side actual,
        boolean countsRows,
        Expression mayBeAbsent,
        Expression mayBeOrphan,
        Expression differs,
        Expression stale,
        List<Shown> columns,
        List<Expression> peaks) {
    static final Expression IS_EXPECTED = expression("mvw_input != 0");
    static final Expression IS_ACTUAL = expression("mvw_input = 0");
    static final Expression EXPECTED_ROWS = name("mvw_ne");
    static final Expression ACTUAL_ROWS = name("mvw_na");

    /** A figure that grows with the key's rows, and those rows. {@code amount} is that figure or, for want of one, the key's signed sums. */
    record Side(Expression monotonicValue, Expression rows, Expression amount) {
        Side(Expression monotonicValue, Expression rows) {
            this(monotonicValue, rows, monotonicValue);
        }
    }

    /** A column for people to read. Two reads of the same rows give the same {@code steadyValues}. */
    record Shown(
            String name, Expression expected, Expression actual, Expression differs, List<Expression> steadyValues) {}

    static KeyComparison of(Comparison comparison, CompareOptions options) {
        if (comparison instanceof Comparison.Groups groups) {
            return new GroupComparison(groups, options).build();
        }
        if (comparison instanceof Comparison.Latest latest) {
            return ReplacingComparison.latest(latest);
        }
        if (comparison instanceof Comparison.Signed signed) {
            return ReplacingComparison.signed(signed);
        }
        Comparison.Rows rows = (Comparison.Rows) comparison;
        return new KeyComparison(
                List.of(),
                List.of(),
                new Side(EXPECTED_ROWS, EXPECTED_ROWS),
                new Side(ACTUAL_ROWS, ACTUAL_ROWS),
                true,
                FALSE,
                rows.keepsReplacedRows() ? TRUE : FALSE,
                expression(rows.mayRepeat() ? "mvw_ne > mvw_na" : "mvw_ne != mvw_na"),
                FALSE,
                List.of(new Shown("rows", EXPECTED_ROWS, ACTUAL_ROWS, FALSE, List.of(EXPECTED_ROWS, ACTUAL_ROWS))),
                List.of());
    }
}
