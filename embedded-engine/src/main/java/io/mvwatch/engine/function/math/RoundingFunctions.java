package io.mvwatch.engine.function.math;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Rounding to decimal places, and down to the members of a list. */
public final class RoundingFunctions {
    private static final int MOST_PLACES = 18;
    private static final double[] DURATIONS = {
        0, 1, 10, 30, 60, 120, 180, 240, 300, 600, 1200, 1800, 3600, 7200, 18_000, 36_000
    };
    private static final double[] AGES = {0, 1, 18, 25, 35, 45, 55};

    private RoundingFunctions() {}

    public static void declare(Family family) {
        family.add("round", call -> round(call, RoundingMode.HALF_UP, Math::rint))
                .with(Trait.CASE_INSENSITIVE);
        family.add("roundBankers", call -> round(call, RoundingMode.HALF_EVEN, Math::rint));
        family.add("floor", call -> round(call, RoundingMode.FLOOR, Math::floor))
                .with(Trait.CASE_INSENSITIVE);
        family.add("ceil", call -> round(call, RoundingMode.CEILING, Math::ceil))
                .alias("ceiling")
                .with(Trait.CASE_INSENSITIVE);
        family.add(
                        "trunc",
                        call -> round(
                                call, RoundingMode.DOWN, value -> value < 0 ? Math.ceil(value) : Math.floor(value)))
                .alias("truncate")
                .with(Trait.CASE_INSENSITIVE);
        family.add("roundDown", RoundingFunctions::roundDown);
        family.add(
                "roundDuration", call -> MathFunctions.classify(call, Types.UINT16, value -> step(DURATIONS, value)));
        family.add(
                "roundAge",
                call -> MathFunctions.classify(
                        call, Types.UINT8, value -> step(AGES, value) == 1 ? 17 : step(AGES, value)));
        family.add("roundToExp2", call -> {
            MathFunctions.requireNativeIntegers(call, 1);
            DataType type = call.type(0) == Types.BOOL ? Types.UINT8 : call.type(0);
            return Kernels.longToLong(type, value -> value < 0 && type != Types.UINT64 ? 0 : Long.highestOneBit(value));
        });
    }

    private static long step(double[] steps, double value) {
        int index = 0;
        while (index + 1 < steps.length && !(value < steps[index + 1])) {
            index++;
        }
        return (long) steps[index];
    }

    /** Floats round a half to the even side; integers and decimals round by {@code mode}. */
    private static Bound round(Call call, RoundingMode mode, DoubleUnaryOperator whole) {
        call.requireCount(1, 2);
        call.require(0, DataType::isNumber);
        DataType type = call.type(0);
        if (call.count() == 2
                && !(call.isConstant(1)
                        && call.type(1).isNativeInteger()
                        && Math.abs((double) call.constantLong(1)) <= MOST_PLACES)) {
            throw new UnsupportedException(
                    call.name() + " to a varying number of places, or to more than " + MOST_PLACES);
        }
        int places = call.count() == 2 ? (int) call.constantLong(1) : 0;
        if (type instanceof FloatType floating) {
            return roundFloats(floating, places, whole);
        } else if (places >= Scaled.scale(type)) {
            return Kernels.reinterpret(type);
        }
        return Kernels.perRow(type, (arguments, row, output) -> {
            BigInteger rounded = Scaled.exact(type, arguments.column(0), row)
                    .setScale(places, mode)
                    .setScale(Scaled.scale(type), mode)
                    .unscaledValue();
            IntegerType stored =
                    type instanceof DecimalType decimal ? IntegerType.of(decimal.bits(), true) : (IntegerType) type;
            if (!stored.wrap(rounded).equals(rounded)) {
                throw new UnsupportedException("rounding past the range of " + type);
            }
            output.appendValue(Scaled.stored(type, rounded));
        });
    }

    private static Bound roundFloats(FloatType type, int places, DoubleUnaryOperator whole) {
        double scale = type.round(Math.pow(10, Math.abs(places)));
        return new Bound(type, arguments -> {
            double[] values = arguments.doubles(0);
            double[] results = new double[values.length];
            for (int row = 0; row < results.length; row++) {
                double rounded =
                        whole.applyAsDouble(type.round(places >= 0 ? values[row] * scale : values[row] / scale));
                results[row] = type.round(places >= 0 ? rounded / scale : rounded * scale);
            }
            return new DoubleColumn(results);
        });
    }

    private static Bound roundDown(Call call) {
        call.requireCount(2);
        DataType element = call.type(1, ArrayType.class).element();
        if (!call.type(0).isNumber() || !element.isNumber()) {
            throw call.unsupported();
        }
        DataType type = Supertypes.of(List.of(call.type(0), element));
        Column bounds = call.cast(element, type)
                .apply(((ArrayColumn) call.constant(1)).elements())
                .flat();
        int[] ascending = RowOrder.of(type, bounds).sort(0, bounds.size());
        if (ascending.length == 0) {
            throw call.refuse("needs at least one boundary");
        }
        UnaryOperator<Column> cast = call.cast(call.type(0), type);
        return new Bound(type, arguments -> {
            Column values = cast.apply(arguments.column(0));
            if (values instanceof DoubleColumn floats
                    && Arrays.stream(floats.values()).anyMatch(Double::isNaN)) {
                throw new UnsupportedException("roundDown of NaN");
            }
            RowOrder order = RowOrder.of(type, values, bounds, 1);
            int[] chosen = new int[arguments.rows()];
            for (int row = 0; row < chosen.length; row++) {
                int index = 0;
                while (index + 1 < ascending.length && order.compare(row, ascending[index + 1]) >= 0) {
                    index++;
                }
                chosen[row] = ascending[index];
            }
            return bounds.take(chosen);
        });
    }
}
