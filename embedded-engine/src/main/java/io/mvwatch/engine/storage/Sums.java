package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.WideColumn;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Sums in the column's own type, as SummingMergeTree makes them: they overflow. */
final class Sums {
    private Sums() {}

    static Column of(DataType type, Column column, int[] groups, int count) {
        Column flat = column.flat();
        DataType value = type.unwrapped();
        if (flat instanceof NullableColumn nullable) {
            int[] present = Rows.where(nullable.nulls(), false);
            int[] owners = Rows.take(groups, present);
            boolean[] nulls = new boolean[count];
            Arrays.fill(nulls, true);
            for (int owner : owners) {
                nulls[owner] = false;
            }
            return new NullableColumn(of(value, nullable.values().take(present), owners, count), nulls);
        } else if (flat instanceof DoubleColumn) {
            double[] sums = new double[count];
            for (int row = 0; row < groups.length; row++) {
                double sum = sums[groups[row]] + flat.getDouble(row);
                sums[groups[row]] = value == Types.FLOAT32 ? (float) sum : sum;
            }
            return new DoubleColumn(sums);
        }
        IntegerType storage =
                value instanceof DecimalType decimal ? IntegerType.of(decimal.bits(), true) : (IntegerType) value;
        if (flat instanceof LongColumn) {
            long[] sums = new long[count];
            for (int row = 0; row < groups.length; row++) {
                sums[groups[row]] = storage.wrap(sums[groups[row]] + flat.getLong(row));
            }
            return new LongColumn(sums);
        }
        BigInteger[] sums = new BigInteger[count];
        Arrays.fill(sums, BigInteger.ZERO);
        for (int row = 0; row < groups.length; row++) {
            sums[groups[row]] = storage.wrap(sums[groups[row]].add(flat.getWide(row)));
        }
        return new WideColumn(sums);
    }

    /** For each row, whether some sum differs from its type's default, which under Nullable is NULL. */
    static boolean[] anyNonZero(List<Column> sums, int rows) {
        boolean[] found = new boolean[rows];
        for (Column sum : sums) {
            boolean[] truth = Columns.truth(sum);
            for (int row = 0; row < rows; row++) {
                found[row] |= sum instanceof NullableColumn ? !sum.isNull(row) : truth[row];
            }
        }
        return found;
    }
}
