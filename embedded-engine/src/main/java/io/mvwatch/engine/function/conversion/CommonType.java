package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.List;
import java.util.function.UnaryOperator;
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
                .orElseGet(() -> variantOf(call, types));
    }

    /** ClickHouse makes a Variant of the inner types of some containers, and of the numbers beside a literal that it widens. */
    private static DataType variantOf(Call call, List<DataType> types) {
        List<DataType> alternatives = types.stream()
                .map(DataType::unwrapped)
                .filter(type -> type != Types.NOTHING)
                .distinct()
                .toList();
        if (!List.of("if", "multiIf", "array").contains(call.name())
                || types.stream().anyMatch(type -> Types.hasObjects(type) || type instanceof LowCardinalityType)
                || alternatives.stream().anyMatch(type -> !type.isNumber() && type != Types.STRING)
                || alternatives.stream().filter(DataType::isNumber).count() > 1) {
            throw variant(call, types);
        }
        return new VariantType(alternatives);
    }

    /** The conversion of a flat column to the common type. */
    public static UnaryOperator<Column> cast(Call call, DataType from, DataType common) {
        return common instanceof VariantType
                ? new Casts(Casts.Accuracy.AS_COMMON_TYPE, call.environment().zone()).between(from, common)
                : call.cast(from, common);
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
