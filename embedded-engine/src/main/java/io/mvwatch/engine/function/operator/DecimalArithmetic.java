package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;

/** Arithmetic between a decimal and a decimal or an integer: both sides are scaled, then treated as integers. */
final class DecimalArithmetic {
    private final DataType left;
    private final DataType right;
    private final Operation operation;
    private final DecimalType result;
    private final BigInteger leftFactor;
    private final BigInteger rightFactor;

    private DecimalArithmetic(DataType left, DataType right, Operation operation) {
        this.left = left;
        this.right = right;
        this.operation = operation;
        this.result = resultType(left, right, operation);
        boolean aligns = operation == Operation.PLUS || operation == Operation.MINUS;
        int leftShift = operation == Operation.MULTIPLY
                ? 0
                : result.scale() - Scaled.scale(left) + (aligns ? 0 : Scaled.scale(right));
        this.leftFactor = BigInteger.TEN.pow(leftShift);
        this.rightFactor = BigInteger.TEN.pow(aligns ? result.scale() - Scaled.scale(right) : 0);
    }

    static Bound bind(DataType left, DataType right, Operation operation) {
        DecimalArithmetic arithmetic = new DecimalArithmetic(left, right, operation);
        return new Bound(arithmetic.result, arithmetic::apply);
    }

    private static DecimalType resultType(DataType left, DataType right, Operation operation) {
        if (!(left instanceof DecimalType first) || !(right instanceof DecimalType second)) {
            return (DecimalType) (left instanceof DecimalType ? left : right);
        }
        if (operation == Operation.DIVIDE && second.scale() > first.scale()) {
            throw new ExecutionException("Cannot divide " + left + " by " + right + ", which has a larger scale");
        }
        int scale = operation == Operation.MULTIPLY
                ? first.scale() + second.scale()
                : Math.max(first.scale(), second.scale());
        return DecimalType.ofBits(Math.max(first.bits(), second.bits()), scale);
    }

    private Column apply(Arguments arguments) {
        boolean narrow = result.layout() == Layout.LONG
                && left.layout() == Layout.LONG
                && right.layout() == Layout.LONG
                && leftFactor.bitLength() < Long.SIZE;
        if (narrow) {
            try {
                return applyToLongs(arguments.longs(0), arguments.longs(1));
            } catch (ArithmeticException overflowOrZero) {
                return applyExactly(arguments);
            }
        }
        return applyExactly(arguments);
    }

    private Column applyToLongs(long[] first, long[] second) {
        long firstFactor = leftFactor.longValue();
        long secondFactor = rightFactor.longValue();
        long[] results = new long[first.length];
        for (int row = 0; row < results.length; row++) {
            if ((left == Types.UINT64 && first[row] < 0) || (right == Types.UINT64 && second[row] < 0)) {
                throw new ArithmeticException("past the range of a long");
            }
            results[row] = fit(operation.applyExact(
                    fit(Math.multiplyExact(first[row], firstFactor)),
                    fit(Math.multiplyExact(second[row], secondFactor))));
        }
        return new LongColumn(results);
    }

    private long fit(long value) {
        return result.bits() == Integer.SIZE ? Math.toIntExact(value) : value;
    }

    private Column applyExactly(Arguments arguments) {
        ColumnBuilder output = ColumnBuilder.of(result);
        for (int row = 0; row < arguments.rows(); row++) {
            BigInteger first = operand(left, arguments.column(0), row, leftFactor);
            BigInteger second = operand(right, arguments.column(1), row, rightFactor);
            if (operation == Operation.DIVIDE && second.signum() == 0) {
                throw Division.byZero();
            }
            output.appendValue(Scaled.stored(result, checked(operation.apply(first, second))));
        }
        return output.build();
    }

    private BigInteger operand(DataType type, Column column, int row, BigInteger factor) {
        BigInteger value = Numbers.wide(type, column, row);
        if (value.bitLength() >= result.bits()) {
            throw new UnsupportedException("an integer too wide for " + result + " in arithmetic with it");
        }
        return checked(value.multiply(factor));
    }

    private BigInteger checked(BigInteger value) {
        if (value.bitLength() < result.bits()) {
            return value;
        }
        throw result.layout() == Layout.LONG
                ? Scaled.overflow(result)
                : new UnsupportedException("an overflow of " + result + ", which ClickHouse does not always notice");
    }
}
