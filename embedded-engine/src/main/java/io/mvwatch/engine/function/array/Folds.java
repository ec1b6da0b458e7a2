package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.WideColumn;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Sums, extremes and differences within each array. */
final class Folds {
    private Folds() {}

    static Bound extreme(HigherOrder.Mapping mapping, int direction) {
        return mapping.bind(mapping.mapped(), (arrays, values) -> {
            RowOrder order = RowOrder.of(mapping.mapped(), values, values, -direction);
            return Picks.one(mapping.mapped(), arrays, values, row -> {
                int best = Picks.DEFAULT;
                for (int position = arrays.start(row); position < arrays.end(row); position++) {
                    best = best < 0 || direction * Integer.signum(order.compare(position, best)) > 0 ? position : best;
                }
                return best;
            });
        });
    }

    static Bound sum(HigherOrder.Mapping mapping) {
        if (mapping.mapped() instanceof DecimalType decimal) {
            return wideSum(mapping, DecimalType.ofBits(Math.max(decimal.bits(), 128), decimal.scale()));
        } else if (mapping.mapped().layout() == Layout.WIDE) {
            return wideSum(mapping, mapping.mapped());
        }
        DataType type = sumType(mapping);
        return mapping.bind(type, (arrays, values) -> totals(type, arrays, values));
    }

    private static Bound wideSum(HigherOrder.Mapping mapping, DataType result) {
        IntegerType width =
                result instanceof DecimalType decimal ? IntegerType.of(decimal.bits(), true) : (IntegerType) result;
        return mapping.bind(
                result,
                (arrays, values) -> new WideColumn(IntStream.range(0, arrays.size())
                        .mapToObj(row -> width.wrap(IntStream.range(arrays.start(row), arrays.end(row))
                                .mapToObj(position -> Numbers.wide(mapping.mapped(), values, position))
                                .reduce(BigInteger.ZERO, BigInteger::add)))
                        .toArray(BigInteger[]::new)));
    }

    static Bound average(HigherOrder.Mapping mapping) {
        DataType type = sumType(mapping);
        return mapping.bind(Types.FLOAT64, (arrays, values) -> {
            double[] totals = Numbers.doubles(type, totals(type, arrays, values));
            return new DoubleColumn(IntStream.range(0, totals.length)
                    .mapToDouble(row -> totals[row] / Math.max(1, arrays.length(row)))
                    .toArray());
        });
    }

    static Bound runningSum(HigherOrder.Mapping mapping) {
        return mapping.bind(
                new ArrayType(sumType(mapping)),
                (arrays, values) -> new ArrayColumn(runningSums(arrays, values), arrays.offsets()));
    }

    static Bound difference(HigherOrder.Mapping mapping) {
        sumType(mapping);
        Bound minus = mapping.call().bind("minus", mapping.mapped(), mapping.mapped());
        return mapping.bind(new ArrayType(minus.type()), (arrays, values) -> {
            int[] previous = Rows.range(-1, values.size() - 1);
            for (int row = 0; row < arrays.size(); row++) {
                if (arrays.length(row) > 0) {
                    previous[arrays.start(row)] = Picks.DEFAULT;
                }
            }
            Column differences = minus.apply(values, Columns.takeOrDefault(mapping.mapped(), values, previous));
            Arrays.setAll(previous, position -> previous[position] < 0 ? Picks.DEFAULT : position);
            return new ArrayColumn(Columns.takeOrDefault(minus.type(), differences, previous), arrays.offsets());
        });
    }

    private static DataType sumType(HigherOrder.Mapping mapping) {
        if (mapping.mapped() instanceof IntegerType integer && integer.isNativeInteger()) {
            return IntegerType.of(Long.SIZE, integer.signed());
        } else if (mapping.mapped().isFloat()) {
            return Types.FLOAT64;
        }
        throw mapping.call().unsupported();
    }

    private static Column totals(DataType type, ArrayColumn arrays, Column values) {
        return Picks.one(
                type,
                arrays,
                runningSums(arrays, values),
                row -> arrays.length(row) == 0 ? Picks.DEFAULT : arrays.end(row) - 1);
    }

    private static Column runningSums(ArrayColumn arrays, Column values) {
        int[] owners = arrays.ownerRows();
        if (values instanceof LongColumn longs) {
            long[] sums = longs.values().clone();
            for (int position = 1; position < sums.length; position++) {
                sums[position] += owners[position] == owners[position - 1] ? sums[position - 1] : 0;
            }
            return new LongColumn(sums);
        }
        double[] sums = ((DoubleColumn) values).values().clone();
        for (int position = 0; position < sums.length; position++) {
            sums[position] += position > 0 && owners[position] == owners[position - 1] ? sums[position - 1] : 0;
        }
        return new DoubleColumn(sums);
    }
}
