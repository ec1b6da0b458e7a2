package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/** The loops that most functions need, over the first argument or the first two. */
public final class Kernels {
    /** Writes the result for one string. */
    @FunctionalInterface
    public interface StringWriter {
        void write(Bytes value, StringColumnBuilder output);
    }

    /** Appends exactly one value, the result for one row. */
    @FunctionalInterface
    public interface RowWriter {
        void append(Arguments arguments, int row, ColumnBuilder output);
    }

    private Kernels() {}

    /** The first argument as it is, under another type of the same layout. */
    public static Bound reinterpret(DataType result) {
        return new Bound(result, arguments -> arguments.encoded(0));
    }

    public static Bound longToLong(DataType result, LongUnaryOperator operator) {
        return new Bound(result, arguments -> {
            long[] values = arguments.longs(0);
            long[] results = new long[values.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.applyAsLong(values[row]);
            }
            return new LongColumn(results);
        });
    }

    public static Bound longsToLong(DataType result, LongBinaryOperator operator) {
        return new Bound(result, arguments -> {
            long[] left = arguments.longs(0);
            long[] right = arguments.longs(1);
            long[] results = new long[left.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.applyAsLong(left[row], right[row]);
            }
            return new LongColumn(results);
        });
    }

    /** A function of one number of any type, with a Float64 result. */
    public static Bound numberToDouble(Call call, DoubleUnaryOperator operator) {
        call.requireCount(1);
        call.require(0, DataType::isNumber);
        return new Bound(Types.FLOAT64, arguments -> {
            double[] values = Numbers.doubles(call.type(0), arguments.column(0));
            double[] results = new double[values.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.applyAsDouble(values[row]);
            }
            return new DoubleColumn(results);
        });
    }

    /** A function of two numbers of any types, with a Float64 result. */
    public static Bound numbersToDouble(Call call, DoubleBinaryOperator operator) {
        call.requireCount(2);
        call.require(0, DataType::isNumber);
        call.require(1, DataType::isNumber);
        return new Bound(Types.FLOAT64, arguments -> {
            double[] left = Numbers.doubles(call.type(0), arguments.column(0));
            double[] right = Numbers.doubles(call.type(1), arguments.column(1));
            double[] results = new double[left.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.applyAsDouble(left[row], right[row]);
            }
            return new DoubleColumn(results);
        });
    }

    public static Bound stringToLong(DataType result, ToLongFunction<Bytes> function) {
        return new Bound(result, arguments -> {
            StringColumn values = arguments.strings(0);
            long[] results = new long[values.size()];
            for (int row = 0; row < results.length; row++) {
                results[row] = function.applyAsLong(values.getBytes(row));
            }
            return new LongColumn(results);
        });
    }

    public static Bound stringToString(DataType result, StringWriter writer) {
        return new Bound(result, arguments -> {
            StringColumn values = arguments.strings(0);
            StringColumnBuilder output = new StringColumnBuilder();
            for (int row = 0; row < values.size(); row++) {
                writer.write(values.getBytes(row), output);
                output.endRow();
            }
            return output.build();
        });
    }

    /** Any arguments to any result, one row at a time. */
    public static Bound perRow(DataType result, RowWriter writer) {
        return new Bound(result, arguments -> {
            ColumnBuilder output = ColumnBuilder.of(result);
            for (int row = 0; row < arguments.rows(); row++) {
                writer.append(arguments, row, output);
            }
            return output.build();
        });
    }
}
