package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** SQL that reads from the bytes of a state what its finished value hides. Tables store these bytes, so they last. */
final class StateBytes {
    private StateBytes() {}

    /** A number that tells sets apart, at half the cost of their union. */
    static Optional<UnaryOperator<String>> checksum(DataType type) {
        if (!(type instanceof AggregateFunctionType state)
                || !AggregateName.base(state.function()).matches("uniq(Array)?")
                || state.arguments().toString().contains("Nullable")) {
            return Optional.empty();
        }
        // One byte, then a hash for each member, in an order that depends on how the set was built.
        return Optional.of(set -> "(arraySum(%1$s) + length(%1$s))".formatted(list(from(set, "2"), "UInt32")));
    }

    /** Something that is equal for two states of as many values. */
    static Optional<UnaryOperator<String>> count(DataType type) {
        if (!(type instanceof AggregateFunctionType state)
                || state.arguments().stream().anyMatch(DataType::isNullable)) {
            return Optional.empty();
        }
        String base = AggregateName.base(state.function());
        if (base.equals("avg")
                && (state.arguments().get(0).isNativeInteger()
                        || state.arguments().get(0).isFloat())) {
            // The sum in 8 bytes, then the count.
            return Optional.of(mean -> from(mean, "9"));
        }
        if (base.matches("(quantiles?|median)(Deterministic)?")) {
            // The size of the sample in 8 bytes, then the count in 8.
            return Optional.of(sample -> from(sample, "9, 8"));
        }
        if (base.matches("(quantiles?|median)TDigest")) {
            // Pairs of a mean and a weight, both Float32. Past 2^24 the weights are rounded, so all counts are alike.
            return Optional.of(digest ->
                    "least(arraySum(arrayMap(mvw_pair -> toFloat64(reinterpretAsFloat32(toUInt32(bitShiftRight(mvw_pair, 32)))), %s)), 16000000)"
                            .formatted(list(from(digest, "1"), "UInt64")));
        }
        return Optional.empty();
    }

    private static String from(String state, String position) {
        return "substring(CAST(" + state + ", 'String'), " + position + ")";
    }

    /** A length and that many numbers are also a state of groupArray. */
    private static String list(String bytes, String element) {
        return "finalizeAggregation(CAST(" + bytes + ", 'AggregateFunction(groupArray, " + element + ")'))";
    }
}
