package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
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
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The uniq family. */
public final class DistinctCounts {
    private static final int HASH_BYTES = 16;
    private static final int DEFAULT_UP_TO = 5;
    private static final int MOST_UP_TO = 100;

    private DistinctCounts() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.counting("uniq", DistinctCounts::uniq),
                Definition.counting("uniqExact", DistinctCounts::exact),
                Definition.counting("uniqUpTo", DistinctCounts::upTo),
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

    private static Aggregation uniq(AggregateCall call) {
        List<DataType> types = arguments(call);
        boolean own = RowKeys.isOwnKey(types);
        return new Aggregation(
                Types.UINT64,
                () -> new UniqStates(
                        columns ->
                                own ? RowKeys.folded(types.get(0), columns.get(0)) : RowKeys.combined(types, columns),
                        own || RowKeys.isLoneString(types)),
                true);
    }

    /** The state holds every hash, and the estimate is made from them at the end. */
    private static Aggregation combined(AggregateCall call, int bits) {
        List<DataType> types = arguments(call);
        if (types.size() == 1
                && types.get(0) != Types.UUID
                && !types.get(0).isString()
                && Widths.of(types.get(0)) > Long.BYTES) {
            throw call.unsupported();
        }
        int hashBits = RowKeys.isLoneString(types) ? Long.SIZE : bits;
        Aggregation sets = Aggregation.perGroup(
                Types.UINT64,
                () -> new ExactKeys(Long.BYTES, keys -> CombinedEstimate.of(keys.words(), hashBits)),
                false);
        return new Aggregation(
                Types.UINT64,
                () -> new ForwardingStates(sets.states().get()) {
                    @Override
                    public void add(List<Column> columns, int[] groups) {
                        LongStream hashes = RowKeys.isOwnKey(types)
                                ? Arrays.stream(RowKeys.folded(types.get(0), columns.get(0)))
                                        .map(key -> types.get(0) == Types.UUID ? key : IntegerHashes.mix64(key))
                                : Arrays.stream(RowKeys.combined(types, columns));
                        super.add(
                                List.of(new LongColumn(hashes.map(IntegerType.of(hashBits, false)::wrap)
                                        .toArray())),
                                groups);
                    }
                },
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

    private static Aggregation exact(AggregateCall call) {
        return counted(arguments(call), ExactKeys::count, true);
    }

    private static Aggregation counted(List<DataType> types, ToLongFunction<ExactKeys> result, boolean exchangeable) {
        boolean own = RowKeys.isOwnKey(types);
        int width = own ? Widths.of(types.get(0)) : HASH_BYTES;
        Aggregation sets = Aggregation.perGroup(Types.UINT64, () -> new ExactKeys(width, result), exchangeable);
        return new Aggregation(
                Types.UINT64,
                () -> new ForwardingStates(sets.states().get()) {
                    @Override
                    public void add(List<Column> columns, int[] groups) {
                        long[] keys = own
                                ? RowKeys.words(types.get(0), columns.get(0))
                                : RowKeys.isLoneString(types)
                                        ? RowKeys.wide(groups.length, columns.get(0)::getBytes)
                                        : RowKeys.wide(types, columns);
                        super.add(List.of(new LongColumn(keys)), groups);
                    }
                },
                exchangeable);
    }
}
