package io.mvwatch.engine.column;

import java.math.BigInteger;
import java.util.Arrays;

/** One integer of over 64 bits a row. */
public final class WideColumn implements Column {
    private static final long BYTES_PER_VALUE = 80;

    private final BigInteger[] values;

    public WideColumn(BigInteger[] values) {
        this.values = values;
    }

    public static WideColumn of(BigInteger... values) {
        return new WideColumn(values);
    }

    public BigInteger[] values() {
        return values;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public WideColumn take(int[] rows) {
        BigInteger[] taken = new BigInteger[rows.length];
        Arrays.setAll(taken, i -> values[rows[i]]);
        return new WideColumn(taken);
    }

    @Override
    public long hash(int row) {
        return values[row].hashCode();
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return values[row].equals(other.getWide(otherRow));
    }

    @Override
    public BigInteger value(int row) {
        return values[row];
    }

    @Override
    public long byteSize() {
        return BYTES_PER_VALUE * values.length;
    }

    @Override
    public BigInteger getWide(int row) {
        return values[row];
    }
}
