package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;

/** Counts, sums and averages. */
public final class Sums {
    private Sums() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.counting("count", Sums::count),
                Definition.of("sum", Sums::sum),
                Definition.of("sumWithOverflow", Sums::withOverflow),
                Definition.of("avg", Sums::average),
                Definition.counting("sumCount", Sums::sumCount),
                Definition.counting("deltaSumTimestamp", Increases::bind),
                Definition.of("groupBitAnd", call -> BitFolds.bind(call, (left, right) -> left & right, -1), "bit_and"),
                Definition.of("groupBitOr", call -> BitFolds.bind(call, (left, right) -> left | right, 0), "bit_or"),
                Definition.of("groupBitXor", call -> BitFolds.bind(call, (left, right) -> left ^ right, 0), "bit_xor"));
    }

    private static Aggregation count(AggregateCall call) {
        call.require(Math.min(1, call.arguments().size()));
        return new Aggregation(Types.UINT64, Counts::new, true);
    }

    /** The sum in a type that is at least 64 bits wide. */
    public static Aggregation sum(AggregateCall call) {
        DataType type = call.require(1).argument(0);
        if (type instanceof IntegerType integer) {
            return integers(IntegerType.of(Math.max(Long.SIZE, integer.bits()), integer.signed()));
        } else if (type instanceof DecimalType decimal) {
            int bits = Math.max(2 * Long.SIZE, decimal.bits());
            return new Aggregation(
                    DecimalType.ofBits(bits, decimal.scale()),
                    integers(IntegerType.of(bits, true)).states(),
                    true);
        } else if (type.isFloat()) {
            return new Aggregation(Types.FLOAT64, DoubleSums::new, true);
        }
        throw type.layout() == Layout.LONG ? call.unsupported() : call.refuse("does not take " + type);
    }

    /** The sum in the type of its argument. */
    public static Aggregation withOverflow(AggregateCall call) {
        DataType type = call.require(1).argument(0);
        if (type instanceof IntegerType integer) {
            return integers(IntegerType.of(integer.bits(), integer.signed()));
        } else if (type instanceof DecimalType decimal) {
            return new Aggregation(
                    DecimalType.ofBits(decimal.bits(), decimal.scale()),
                    integers(IntegerType.of(decimal.bits(), true)).states(),
                    true);
        } else if (type == Types.FLOAT32) {
            return Aggregation.perGroup(type, FloatSum::new, true);
        }
        return sum(call);
    }

    private static Aggregation integers(IntegerType type) {
        return new Aggregation(type, () -> type.isNativeInteger() ? new LongSums(type) : new WideSums(type), true);
    }

    private static Aggregation average(AggregateCall call) {
        Aggregation sum = sum(call);
        return new Aggregation(
                Types.FLOAT64,
                () -> new SideBySide(sum.states().get(), new Counts(), (sums, counts) -> {
                    double[] totals = Numbers.doubles(sum.resultType(), sums);
                    double[] averages = new double[totals.length];
                    Arrays.setAll(averages, group -> totals[group] / Numbers.unsignedToDouble(counts.getLong(group)));
                    return new DoubleColumn(averages);
                }),
                true);
    }

    private static Aggregation sumCount(AggregateCall call) {
        Aggregation sum = sum(call);
        return new Aggregation(
                new TupleType(List.of(sum.resultType(), Types.UINT64)),
                () -> new SideBySide(
                        sum.states().get(),
                        new Counts(),
                        (sums, counts) -> new TupleColumn(List.of(sums, counts), sums.size())),
                true);
    }
}
