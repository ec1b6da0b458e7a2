package io.mvwatch.engine.column;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The same value in every row. */
public final class ConstantColumn implements Column {
    private final Column single;
    private final int size;

    /** {@code single} has one row. */
    public ConstantColumn(Column single, int size) {
        this.single = single.flat();
        this.size = size;
    }

    /** The value, as a flat column of one row. */
    public Column single() {
        return single;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Column flat() {
        if (size > 1 && single instanceof LongColumn) {
            long[] values = new long[size];
            Arrays.fill(values, single.getLong(0));
            return new LongColumn(values);
        }
        return size == 1 ? single : single.take(new int[size]);
    }

    @Override
    public Column take(int[] rows) {
        return new ConstantColumn(single, rows.length);
    }

    @Override
    public Column slice(int from, int to) {
        return new ConstantColumn(single, to - from);
    }

    @Override
    public long hash(int row) {
        return single.hash(0);
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return single.same(0, other, otherRow);
    }

    @Override
    public @Nullable Object value(int row) {
        return single.value(0);
    }

    @Override
    public long byteSize() {
        return single.byteSize();
    }

    @Override
    public boolean isNull(int row) {
        return single.isNull(0);
    }

    @Override
    public long getLong(int row) {
        return single.getLong(0);
    }

    @Override
    public double getDouble(int row) {
        return single.getDouble(0);
    }

    @Override
    public BigInteger getWide(int row) {
        return single.getWide(0);
    }

    @Override
    public Bytes getBytes(int row) {
        return single.getBytes(0);
    }
}
