package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.query.StateBytes;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;

/** Makes the value that, merged with the stored one, gives the expected one. */
final class TopUp {
    /** ClickHouse reads a count as up to nine groups of seven bits, and accepts groups that are zero. */
    private static final String VARINT =
            "arrayStringConcat(arrayMap(mvw_i -> char(bitAnd(bitShiftRight(toUInt64(_1), 7 * mvw_i), 127) + if(mvw_i < 8, 128, 0)), range(9)))";

    private TopUp() {}

    /** Whether the stored value can be taken from the expected one. */
    static boolean subtracts(Measure measure) {
        if (!(measure.column().type() instanceof AggregateFunctionType state)) {
            return measure.fold().matches("sum(WithOverflow)?");
        }
        boolean nullable = state.arguments().stream().anyMatch(DataType::isNullable);
        return state.function().matches(nullable ? "sum|count|countIf" : "(sum|count)(If)?")
                || (state.function().matches("avg(If)?") && StateBytes.isPlainMean(state));
    }

    static boolean isExactSum(Measure measure) {
        return measure.isAdditive() && !measure.resultType().unwrapped().isFloat();
    }

    /** {@code expected} and {@code stored} are the key's rows on each side, combined in the column's own type. */
    static Expression difference(Measure measure, Expression expected, Expression stored) {
        if (!(measure.column().type() instanceof AggregateFunctionType state)) {
            return expression("_1 - ifNull(_2, 0)", expected, stored);
        }
        Expression result = expression("finalizeAggregation(_1)", expected);
        Expression gap = expression("_1 - ifNull(finalizeAggregation(_2), 0)", result, stored);
        return switch (AggregateName.base(state.function())) {
            case "count" -> expression(VARINT, gap);
            case "sum" ->
                expression("CAST(initializeAggregation('sumState', CAST(_1, toTypeName(_2))), 'String')", gap, result);
            default -> mean(state, expected, stored);
        };
    }

    /** The state of a mean is a sum in eight bytes, and then a count. */
    private static Expression mean(AggregateFunctionType state, Expression expected, Expression stored) {
        String sums = state.arguments().get(0).isFloat()
                ? "reinterpretAsFloat64(CAST(_1, 'String')) - reinterpretAsFloat64(CAST(_2, 'String'))"
                : "reinterpretAsInt64(CAST(_1, 'String')) - reinterpretAsInt64(CAST(_2, 'String'))";
        return expression(
                "concat(reinterpretAsFixedString(_1), _2)",
                expression(sums, expected, stored),
                expression(VARINT, expression("_1 - _2", valuesIn(expected), valuesIn(stored))));
    }

    /** How many values the state of a mean has. */
    static Expression valuesIn(Expression mean) {
        return expression(
                "finalizeAggregation(CAST(substring(CAST(_1, 'String'), 9), 'AggregateFunction(count)'))", mean);
    }
}
