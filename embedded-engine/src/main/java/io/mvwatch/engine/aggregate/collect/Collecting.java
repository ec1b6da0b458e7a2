package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;

/** groupArray and groupUniqArray. */
public final class Collecting {
    private Collecting() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.of("groupArray", Collecting::all, "array_agg"),
                Definition.of("groupUniqArray", Collecting::distinct));
    }

    /** ClickHouse serializes other elements than numbers with their sizes in memory. */
    private static Aggregation all(AggregateCall call) {
        DataType type = call.require(1, 1).argument(0);
        return collect(call, ArrayList::new, type.isNativeInteger() || type.isFloat());
    }

    public static Aggregation distinct(AggregateCall call) {
        DataType type = call.require(1, 1).argument(0);
        return collect(call, LinkedHashSet::new, type.isNativeInteger() || type.isFloat() || type == Types.STRING);
    }

    private static Aggregation collect(AggregateCall call, Supplier<Collection<Object>> values, boolean exchangeable) {
        ValueCodec codec = ValueCodec.of(call.argument(0));
        int limit = call.size(0, Integer.MAX_VALUE);
        return Aggregation.perGroup(
                new ArrayType(call.argument(0)), () -> new Collected(codec, values.get(), limit), exchangeable);
    }
}
