package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;

/** The uniq family. */
public final class DistinctCounts {
    private static final int HASH_BYTES = 16;

    private DistinctCounts() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.counting("uniq", DistinctCounts::uniq),
                Definition.counting("uniqExact", DistinctCounts::exact));
    }

    private static List<DataType> arguments(AggregateCall call, int mostParameters) {
        call.require(Math.max(1, call.arguments().size()), mostParameters);
        if (call.argument(0) instanceof TupleType tuple && tuple.elements().isEmpty()) {
            throw call.unsupported();
        }
        return call.arguments();
    }

    private static boolean isLoneString(List<DataType> types) {
        return types.size() == 1 && types.get(0).isString();
    }

    private static Aggregation uniq(AggregateCall call) {
        List<DataType> types = arguments(call, 0);
        boolean own = RowKeys.isOwnKey(types);
        return new Aggregation(
                Types.UINT64,
                () -> new UniqStates(
                        columns ->
                                own ? RowKeys.folded(types.get(0), columns.get(0)) : RowKeys.combined(types, columns),
                        own || isLoneString(types)),
                true);
    }

    private static Aggregation exact(AggregateCall call) {
        List<DataType> types = arguments(call, 0);
        boolean own = RowKeys.isOwnKey(types);
        int width = own ? Widths.of(types.get(0)) : HASH_BYTES;
        Aggregation sets = Aggregation.perGroup(Types.UINT64, () -> new ExactKeys(width), true);
        return new Aggregation(
                Types.UINT64,
                () -> new ForwardingStates(sets.states().get()) {
                    @Override
                    public void add(List<Column> columns, int[] groups) {
                        long[] keys = own
                                ? RowKeys.words(types.get(0), columns.get(0))
                                : isLoneString(types)
                                        ? RowKeys.wide(groups.length, columns.get(0)::getBytes)
                                        : RowKeys.wide(types, columns);
                        super.add(List.of(new LongColumn(keys)), groups);
                    }
                },
                true);
    }
}
