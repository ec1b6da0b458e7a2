package io.mvwatch.engine.column;

import java.util.Arrays;

/** One double a row. As in ClickHouse, rows group by their bits, so 0 and -0 stay apart. */
public final class DoubleColumn implements Column {
    private final double[] values;

    public DoubleColumn(double[] values) {
        this.values = values;
    }

    public static DoubleColumn of(double... values) {
        return new DoubleColumn(values);
    }

    public double[] values() {
        return values;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public DoubleColumn take(int[] rows) {
        double[] taken = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return new DoubleColumn(taken);
    }

    @Override
    public DoubleColumn slice(int from, int to) {
        return new DoubleColumn(Arrays.copyOfRange(values, from, to));
    }

    @Override
    public long hash(int row) {
        return Double.doubleToLongBits(values[row]);
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return hash(row) == other.hash(otherRow);
    }

    @Override
    public Double value(int row) {
        return values[row];
    }

    @Override
    public long byteSize() {
        return (long) Double.BYTES * values.length;
    }

    @Override
    public double getDouble(int row) {
        return values[row];
    }
}
