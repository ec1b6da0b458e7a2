package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.stream.IntStream;

/** The one type to which several arguments are converted. */
public final class CommonType {
    private CommonType() {}

    /** The supertype of the arguments at these indexes; where there is none ClickHouse makes a Variant. */
    public static DataType of(Call call, int... indexes) {
        List<DataType> types = IntStream.of(indexes).mapToObj(call::type).toList();
        return Supertypes.find(types)
                .or(() -> Supertypes.find(IntStream.of(indexes)
                        .mapToObj(index -> fitsSigned(call, index) ? Types.INT64 : call.type(index))
                        .toList()))
                .orElseThrow(() -> variant(call, types));
    }

    public static UnsupportedException variant(Call call, List<DataType> types) {
        return new UnsupportedException("the Variant type that " + call.name() + " makes of " + types);
    }

    /** A UInt64 literal that fits an Int64 may stand beside signed values. */
    private static boolean fitsSigned(Call call, int index) {
        return call.type(index) == Types.UINT64
                && call.isConstant(index)
                && call.constantLong(index) > Types.UINT32.maximum().longValue();
    }
}
