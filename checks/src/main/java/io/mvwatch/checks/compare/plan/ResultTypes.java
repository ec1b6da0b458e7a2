package io.mvwatch.checks.compare.plan;

import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;

/** Where the floats lie in the result of a state, for any aggregate that is compared. */
final class ResultTypes {
    private ResultTypes() {}

    /** A type with the result's floats in their places; Nothing where the result is compared exactly. */
    static DataType of(String base, List<DataType> arguments) {
        if (base.matches("avg(Array|Distinct|Weighted)?|(var|stddev).*")) {
            return Types.FLOAT64;
        }
        if (base.equals("avgForEach")) {
            return new ArrayType(Types.FLOAT64);
        }
        if (!base.matches("(sum|avg).*") || arguments.isEmpty()) {
            return Types.NOTHING;
        }
        DataType first = arguments.get(0).plain();
        if (base.equals("avgMap") && first instanceof MapType map) {
            return new MapType(map.key(), Types.FLOAT64);
        }
        if (base.contains("Map") && first instanceof ArrayType) {
            return new TupleType(
                    arguments.stream().filter(ArrayType.class::isInstance).toList());
        }
        DataType summed = base.endsWith("Array") ? Types.elementOf(first) : first;
        return summed.unwrapped().isFloat() ? Types.FLOAT64 : summed;
    }
}
