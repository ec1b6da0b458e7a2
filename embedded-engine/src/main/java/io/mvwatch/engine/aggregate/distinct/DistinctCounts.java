package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The uniq family. */
public final class DistinctCounts {
    private static final int HASH_BYTES = 16;
    private static final int DEFAULT_UP_TO = 5;
    private static final int MOST_UP_TO = 100;

    private DistinctCounts() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.counting("uniq", DistinctCounts::uniq),
                Definition.counting("uniqExact", call -> counted(arguments(call), ExactKeys::count, true)),
                Definition.counting("uniqUpTo", DistinctCounts::upTo),
                Definition.counting("uniqHLL12", DistinctCounts::hll12),
                Definition.of("uniqCombined", call -> combined(call, Integer.SIZE)),
                Definition.of("uniqCombined64", call -> combined(call, Long.SIZE)));
    }

    private static List<DataType> arguments(AggregateCall call) {
        call.require(Math.max(1, call.arguments().size()));
        if (call.argument(0) instanceof TupleType tuple && tuple.elements().isEmpty()) {
            throw call.unsupported();
        }
        return call.arguments();
    }

    /** One long for each row: a number itself, and a hash of anything else. */
    private static long[] keys(List<DataType> types, List<Column> columns) {
        return RowKeys.isOwnKey(types)
                ? RowKeys.folded(types.get(0), columns.get(0))
                : RowKeys.combined(types, columns);
    }

    private static Aggregation uniq(AggregateCall call) {
        List<DataType> types = arguments(call);
        return new Aggregation(
                Types.UINT64,
                () -> new UniqStates(
                        columns -> keys(types, columns), RowKeys.isOwnKey(types) || RowKeys.isLoneString(types)),
                true);
    }

    private static Aggregation combined(AggregateCall call, int bits) {
        List<DataType> types = arguments(call);
        DataType first = types.get(0);
        if (types.size() == 1 && first != Types.UUID && !first.isString() && Widths.of(first) > Long.BYTES) {
            throw call.unsupported();
        }
        IntegerType hash = IntegerType.of(RowKeys.isLoneString(types) ? Long.SIZE : bits, false);
        boolean mixes = RowKeys.isOwnKey(types) && first != Types.UUID;
        return ofKeys(
                () -> new CombinedKeys(hash.bits()),
                columns -> Arrays.stream(keys(types, columns))
                        .map(key -> hash.wrap(mixes ? IntegerHashes.mix64(key) : key))
                        .toArray(),
                true);
    }

    private static Aggregation hll12(AggregateCall call) {
        List<DataType> types = arguments(call);
        DataType first = types.get(0);
        if (types.size() == 1 && (first.isFloat() || (!first.isString() && Widths.of(first) > Long.BYTES))) {
            throw call.unsupported();
        }
        LongUnaryOperator hash =
                RowKeys.isOwnKey(types) || RowKeys.isLoneString(types) ? IntegerHashes::mix32 : Types.UINT32::wrap;
        return ofKeys(
                Long.BYTES,
                columns -> RowKeys.isOwnKey(types) ? RowKeys.words(first, columns.get(0)) : keys(types, columns),
                keys -> Estimates.hll12(keys.words(), hash),
                false);
    }

    private static Aggregation upTo(AggregateCall call) {
        int most = call.size(0, DEFAULT_UP_TO);
        if (call.parameters().size() > 1 || most > MOST_UP_TO) {
            throw call.unsupported();
        }
        return counted(
                arguments(new AggregateCall(call.name(), List.of(), call.arguments())),
                keys -> Math.min(keys.count(), most + 1),
                false);
    }

    private static Aggregation counted(List<DataType> types, ToLongFunction<ExactKeys> result, boolean exchangeable) {
        if (RowKeys.isOwnKey(types)) {
            return ofKeys(
                    Widths.of(types.get(0)),
                    columns -> RowKeys.words(types.get(0), columns.get(0)),
                    result,
                    exchangeable);
        }
        return ofKeys(
                HASH_BYTES,
                columns -> RowKeys.isLoneString(types)
                        ? RowKeys.wide(columns.get(0).size(), columns.get(0)::getBytes)
                        : RowKeys.wide(types, columns),
                result,
                exchangeable);
    }

    /** The state holds every distinct key, and the result is made from them at the end. */
    private static Aggregation ofKeys(
            int width, Function<List<Column>, long[]> keys, ToLongFunction<ExactKeys> result, boolean exchangeable) {
        return ofKeys(() -> new ExactKeys(width, result), keys, exchangeable);
    }

    private static Aggregation ofKeys(
            Supplier<GroupState> state, Function<List<Column>, long[]> keys, boolean exchangeable) {
        Aggregation sets = Aggregation.perGroup(Types.UINT64, state, exchangeable);
        return new Aggregation(
                Types.UINT64,
                () -> new ForwardingStates(sets.states().get()) {
                    @Override
                    public void add(List<Column> columns, int[] groups) {
                        super.add(List.of(new LongColumn(keys.apply(columns))), groups);
                    }
                },
                exchangeable);
    }
}
