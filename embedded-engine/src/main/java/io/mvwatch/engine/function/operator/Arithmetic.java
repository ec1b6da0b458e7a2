package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;

/** The arithmetic operators, each sent on by the kinds of its arguments. */
public final class Arithmetic {
    private Arithmetic() {}

    public static void declare(Family family) {
        family.add("plus", call -> basic(call, Operation.PLUS));
        family.add("minus", call -> basic(call, Operation.MINUS));
        family.add("multiply", call -> basic(call, Operation.MULTIPLY));
        family.add("divide", call -> basic(call, Operation.DIVIDE));
        family.add("intDiv", call -> Division.quotient(call, false));
        family.add("intDivOrZero", call -> Division.quotient(call, true));
        family.add("modulo", call -> Division.remainder(call, false));
        family.add("mod", call -> Division.remainder(call, false)).with(Trait.CASE_INSENSITIVE);
        family.add("moduloOrZero", call -> Division.remainder(call, true));
        family.add("positiveModulo", Division::positiveRemainder)
                .alias("positive_modulo", "pmod")
                .with(Trait.CASE_INSENSITIVE);
        for (String division : List.of("divide", "intDiv", "modulo")) {
            family.add(division + "OrNull", call -> orNull(call, division));
        }
        family.add("negate", call -> changeSign(call, false));
        family.add("abs", call -> changeSign(call, true)).with(Trait.CASE_INSENSITIVE);
    }

    /** One size up, so that the result fits; from 64 bits on, overflow wraps instead. */
    static int nextSize(int bits) {
        return bits < Long.SIZE ? 2 * bits : bits;
    }

    private static Bound basic(Call call, Operation operation) {
        call.requireCount(2);
        DataType left = call.type(0) == Types.IPV4 ? Types.UINT32 : call.type(0);
        DataType right = call.type(1) == Types.IPV4 ? Types.UINT32 : call.type(1);
        if (!left.isNumber() || !right.isNumber()) {
            return TimeArithmetic.bind(call, operation);
        } else if (left.isFloat() || right.isFloat()) {
            if (call.types().contains(Types.IPV4)) {
                throw call.unsupported();
            }
            return floats(left, right, operation);
        } else if (left instanceof IntegerType first && right instanceof IntegerType second) {
            return operation == Operation.DIVIDE ? floats(left, right, operation) : integers(first, second, operation);
        }
        return DecimalArithmetic.bind(left, right, operation);
    }

    private static Bound orNull(Call call, String division) {
        call.requireCount(2);
        if (!call.types().stream().allMatch(type -> type.isNativeInteger() || type.isFloat())) {
            throw call.unsupported();
        }
        Bound bound = call.bind(division, call.type(0), call.type(1).nullable());
        return new Bound(bound.type(), arguments -> {
            boolean[] zero = Columns.truth(arguments.column(1));
            for (int row = 0; row < zero.length; row++) {
                zero[row] = !zero[row];
            }
            return bound.apply(arguments.column(0), new NullableColumn(arguments.column(1), zero));
        });
    }

    private static Bound floats(DataType left, DataType right, Operation operation) {
        return new Bound(
                Types.FLOAT64,
                arguments ->
                        new DoubleColumn(operation.apply(doubles(left, arguments, 0), doubles(right, arguments, 1))));
    }

    /** An argument as doubles; a constant is converted only once. */
    static double[] doubles(DataType type, Arguments arguments, int index) {
        if (arguments.encoded(index) instanceof ConstantColumn constant) {
            double[] values = new double[arguments.rows()];
            Arrays.fill(values, Numbers.doubles(type, constant.single())[0]);
            return values;
        }
        return Numbers.doubles(type, arguments.column(index));
    }

    private static Bound integers(IntegerType left, IntegerType right, Operation operation) {
        IntegerType result = IntegerType.of(
                nextSize(Math.max(left.bits(), right.bits())),
                left.signed() || right.signed() || operation == Operation.MINUS);
        if (result.layout() == Layout.LONG) {
            return new Bound(
                    result,
                    arguments -> new LongColumn(
                            arguments.encoded(1) instanceof ConstantColumn constant
                                    ? operation.apply(arguments.longs(0), constant.getLong(0))
                                    : operation.apply(arguments.longs(0), arguments.longs(1))));
        }
        return wide(left, right, result, operation::apply);
    }

    /** An operation on two integers of any width, wrapped into the result's. */
    public static Bound wide(DataType left, DataType right, IntegerType result, BinaryOperator<BigInteger> operation) {
        return Kernels.perRow(
                result,
                (arguments, row, output) -> output.appendValue(Scaled.stored(
                        result,
                        result.wrap(operation.apply(
                                Numbers.wide(left, arguments.column(0), row),
                                Numbers.wide(right, arguments.column(1), row))))));
    }

    private static Bound changeSign(Call call, boolean absolute) {
        call.requireCount(1);
        DataType type = call.type(0);
        if (type.isFloat()) {
            return new Bound(
                    type,
                    Kernels.numberToDouble(call, absolute ? Math::abs : value -> -value)
                            .kernel());
        } else if (!type.isNumber() && (absolute || !(type instanceof IntervalType))) {
            throw call.unsupported();
        }
        DataType result = !(type instanceof IntegerType integer)
                ? type
                : IntegerType.of(absolute || integer.signed() ? integer.bits() : nextSize(integer.bits()), !absolute);
        IntegerType stored = result instanceof IntegerType integer
                ? integer
                : IntegerType.of(result instanceof DecimalType decimal ? decimal.bits() : Long.SIZE, true);
        if (type.layout() == Layout.WIDE) {
            return Kernels.perRow(result, (arguments, row, output) -> {
                BigInteger value = arguments.column(0).getWide(row);
                output.appendValue(stored.wrap(absolute ? value.abs() : value.negate()));
            });
        }
        return absolute && type == Types.UINT64
                ? Kernels.reinterpret(result)
                : Kernels.longToLong(result, value -> stored.wrap(absolute ? Math.abs(value) : -value));
    }
}
