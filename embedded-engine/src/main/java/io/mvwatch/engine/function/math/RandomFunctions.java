package io.mvwatch.engine.function.math;

import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToDoubleFunction;

/** Random numbers. An argument of the plain ones only keeps two calls apart. */
public final class RandomFunctions {
    private RandomFunctions() {}

    public static void declare(Family family) {
        family.add("rand", call -> integers(call, Types.UINT32))
                .alias("rand32")
                .with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("rand64", call -> integers(call, Types.UINT64)).with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS);
        family.add(
                        "randConstant",
                        call -> Bound.constant(
                                Types.UINT32,
                                LongColumn.of(Types.UINT32.wrap(
                                        ThreadLocalRandom.current().nextLong()))))
                .with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS);
        family.add("randCanonical", call -> floats(call, 0, 0, 1, ThreadLocalRandom::nextDouble))
                .with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS);
        family.add(
                        "randUniform",
                        call -> floats(
                                call,
                                2,
                                parameter(call, 0),
                                parameter(call, 1) - parameter(call, 0),
                                ThreadLocalRandom::nextDouble))
                .with(Trait.NON_DETERMINISTIC);
        family.add(
                        "randNormal",
                        call -> floats(
                                call, 2, parameter(call, 0), parameter(call, 1), ThreadLocalRandom::nextGaussian))
                .with(Trait.NON_DETERMINISTIC);
    }

    private static Bound integers(Call call, IntegerType type) {
        call.requireCount(0, 1);
        return Kernels.perRow(
                type,
                (arguments, row, output) ->
                        output.appendLong(type.wrap(ThreadLocalRandom.current().nextLong())));
    }

    private static Bound floats(
            Call call, int parameters, double offset, double spread, ToDoubleFunction<ThreadLocalRandom> draw) {
        call.requireCount(parameters, parameters + 1);
        return Kernels.perRow(
                Types.FLOAT64,
                (arguments, row, output) ->
                        output.appendDouble(offset + spread * draw.applyAsDouble(ThreadLocalRandom.current())));
    }

    private static double parameter(Call call, int index) {
        call.require(index, DataType::isNumber);
        return Numbers.doubles(call.type(index), call.constant(index))[0];
    }
}
