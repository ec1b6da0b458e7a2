package io.mvwatch.engine.function.math;

import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Products and quotients of decimals in 256 bits, cut off at a given scale. */
public final class DecimalFunctions {
    private static final int PRECISION = 76;

    private interface Operation {
        BigDecimal apply(BigDecimal left, BigDecimal right, int scale);
    }

    private DecimalFunctions() {}

    public static void declare(Family family) {
        family.add(
                "multiplyDecimal",
                call -> bind(call, (left, right, scale) -> left.multiply(right).setScale(scale, RoundingMode.DOWN)));
        family.add(
                "divideDecimal",
                call -> bind(call, (left, right, scale) -> {
                    if (right.signum() == 0) {
                        throw call.refuse("cannot divide by zero");
                    }
                    return left.divide(right, scale, RoundingMode.DOWN);
                }));
    }

    private static Bound bind(Call call, Operation operation) {
        call.requireCount(2, 3);
        DecimalType left = call.type(0, DecimalType.class);
        DecimalType right = call.type(1, DecimalType.class);
        if (call.count() == 3) {
            call.require(2, Types.UINT8::equals);
        }
        DecimalType result = new DecimalType(
                PRECISION, call.count() == 3 ? (int) call.constantLong(2) : Math.max(left.scale(), right.scale()));
        return Kernels.perRow(result, (arguments, row, output) -> {
            BigDecimal value = operation.apply(
                    new BigDecimal(Numbers.wide(left, arguments.column(0), row), left.scale()),
                    new BigDecimal(Numbers.wide(right, arguments.column(1), row), right.scale()),
                    result.scale());
            if (value.precision() > PRECISION) {
                throw call.refuse("overflows " + result);
            }
            output.appendValue(value.unscaledValue());
        });
    }
}
