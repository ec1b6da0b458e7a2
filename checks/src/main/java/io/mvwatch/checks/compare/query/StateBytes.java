package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reads from the bytes of a state what its finished value hides. Tables store these bytes, so they last. */
public final class StateBytes {
    private StateBytes() {}

    /** Whether the state is that of a mean, as a sum in 8 bytes and then a count. */
    public static boolean isPlainMean(AggregateFunctionType state) {
        return AggregateName.base(state.function()).equals("avg")
                && state.arguments().stream().noneMatch(DataType::isNullable)
                && (state.arguments().get(0).isNativeInteger()
                        || state.arguments().get(0).isFloat());
    }

    /** A number that tells sets apart, at half the cost of their union. */
    static Optional<UnaryOperator<Expression>> checksum(DataType type) {
        if (!(type instanceof AggregateFunctionType state)
                || !AggregateName.base(state.function()).matches("uniq(Array)?")
                || state.arguments().stream().anyMatch(StateBytes::holdsNulls)) {
            return Optional.empty();
        }
        // One byte, then a hash for each member, in an order that depends on how the set was built.
        return Optional.of(set -> expression("arraySum(_1) + length(_1)", list(from(set, 2), Types.UINT32)));
    }

    /** How many values a state was given, where it keeps that. */
    static Optional<UnaryOperator<Expression>> count(DataType type) {
        if (!(type instanceof AggregateFunctionType state)
                || state.arguments().isEmpty()
                || state.function().matches(".*Or(Null|Default).*")) {
            return Optional.empty();
        }
        String base = AggregateName.base(state.function());
        DataType value = state.arguments().get(0);
        // The state of nullable values starts with a byte that says whether more follows.
        int flag = value.isNullable() ? 1 : 0;
        if (base.equals("avg")
                && (value.unwrapped().isNativeInteger() || value.unwrapped().isFloat())) {
            // After the sum in 8 bytes comes what is also a state of count().
            return Optional.of(mean -> expression(
                    "finalizeAggregation(CAST(if(empty(_1), char(0), _1), 'AggregateFunction(count)'))",
                    from(mean, 9 + flag)));
        }
        if (base.matches("(quantiles?|median)(Deterministic)?")) {
            // The size of the sample in 8 bytes, then the count in 8.
            return Optional.of(sample ->
                    expression("reinterpretAsUInt64(substring(CAST(_1, 'String'), _2, 8))", sample, 9 + flag));
        }
        if (base.matches("(quantiles?|median)TDigest(Weighted)?")) {
            // A length in 1 or 2 bytes, then pairs of a mean and a weight, both Float32. What is left over is the flag.
            // Past 2^24 the weights are rounded, so all counts are alike.
            return Optional.of(digest -> expression(
                    "least(arraySum(arrayMap(mvw_pair -> toFloat64(reinterpretAsFloat32(toUInt32(bitShiftRight(mvw_pair, 32)))), _1)), 16000000)",
                    list(
                            expression(
                                    "substring(_1, length(_1) % 8 - (length(_1) >= 1024))",
                                    expression("CAST(_1, 'String')", digest)),
                            Types.UINT64)));
        }
        return Optional.empty();
    }

    private static boolean holdsNulls(DataType type) {
        return type.isNullable()
                || (type instanceof ArrayType array && holdsNulls(array.element()))
                || (type instanceof TupleType tuple && tuple.elements().stream().anyMatch(StateBytes::holdsNulls));
    }

    private static Expression from(Expression state, int position) {
        return expression("substring(CAST(_1, 'String'), _2)", state, position);
    }

    /** A length and that many numbers are also a state of groupArray. */
    private static Expression list(Expression bytes, DataType element) {
        return expression(
                "finalizeAggregation(CAST(_1, _2))",
                bytes,
                new AggregateFunctionType("groupArray", List.of(), List.of(element)));
    }
}
