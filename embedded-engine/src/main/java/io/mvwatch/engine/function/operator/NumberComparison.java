package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;

/** Compares numbers by their exact values, whatever their types. */
final class NumberComparison {
    private static final double EXACT_IN_A_DOUBLE = 0x1p53;

    private NumberComparison() {}

    /** Whether these types are compared as the numbers that they hold. */
    static boolean applies(DataType left, DataType right) {
        if ((left instanceof DecimalType && right instanceof DateTimeType)
                || (left instanceof DateTimeType && right instanceof DecimalType)) {
            return false;
        }
        return (left.isDateTime() && right.isDateTime())
                || (left instanceof EnumType && right instanceof EnumType)
                || (left.isNumber() && holdsNumber(right))
                || (right.isNumber() && holdsNumber(left));
    }

    static Bound bind(Relation relation, DataType left, DataType right) {
        if (left.isFloat() || right.isFloat()) {
            return new Bound(Types.UINT8, arguments -> floats(relation, left, right, arguments));
        } else if (left.layout() == Layout.LONG
                && right.layout() == Layout.LONG
                && Scaled.scale(left) == Scaled.scale(right)) {
            return new Bound(
                    Types.UINT8,
                    arguments -> longs(
                            relation,
                            arguments.longs(0),
                            left == Types.UINT64,
                            arguments.longs(1),
                            right == Types.UINT64));
        }
        return Kernels.perRow(
                Types.UINT8,
                (arguments, row, output) -> output.appendLong(relation.holds(exactOrder(left, right, arguments, row))));
    }

    private static boolean holdsNumber(DataType type) {
        return type.isNumber() || type.isDateTime() || type instanceof EnumType || type == Types.IPV4;
    }

    private static Column longs(
            Relation relation, long[] left, boolean leftUnsigned, long[] right, boolean rightUnsigned) {
        long[] results = new long[left.length];
        for (int row = 0; row < results.length; row++) {
            boolean leftHuge = leftUnsigned && left[row] < 0;
            boolean rightHuge = rightUnsigned && right[row] < 0;
            results[row] =
                    relation.holds(leftHuge == rightHuge ? Long.compare(left[row], right[row]) : leftHuge ? 1 : -1);
        }
        return new LongColumn(results);
    }

    private static Column floats(Relation relation, DataType left, DataType right, Arguments arguments) {
        double[] first = Arithmetic.doubles(left, arguments, 0);
        double[] second = Arithmetic.doubles(right, arguments, 1);
        boolean hasInteger = left.isInteger() || right.isInteger();
        long[] results = new long[first.length];
        for (int row = 0; row < results.length; row++) {
            int order = Relation.order(first[row], second[row]);
            if (hasInteger && order == 0 && Math.abs(first[row]) >= EXACT_IN_A_DOUBLE) {
                order = exactOrder(left, right, arguments, row);
            }
            results[row] = relation.holds(order);
        }
        return new LongColumn(results);
    }

    private static int scaledBits(DataType type) {
        return type instanceof DecimalType || type instanceof DateTime64Type ? Widths.of(type) * Byte.SIZE : 0;
    }

    private static int exactOrder(DataType left, DataType right, Arguments arguments, int row) {
        BigDecimal first = Scaled.exact(left, arguments.encoded(0), row);
        BigDecimal second = Scaled.exact(right, arguments.encoded(1), row);
        int bits = Math.max(scaledBits(left), scaledBits(right));
        if (bits > 0) {
            int scale = Math.max(Scaled.scale(left), Scaled.scale(right));

            if (first.abs()
                            .max(second.abs())
                            .movePointRight(scale)
                            .toBigInteger()
                            .bitLength()
                    >= bits) {
                throw new UnsupportedException("comparing " + left + " with " + right + " where scaling overflows");
            }
        }
        return first.compareTo(second);
    }
}
