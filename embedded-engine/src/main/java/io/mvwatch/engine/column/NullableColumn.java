package io.mvwatch.engine.column;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A column and, for each row, whether it is NULL instead. */
public final class NullableColumn implements Column {
    private static final long NULL_HASH = 0x5BD1_E995_7F4A_7C15L;

    private final Column values;
    private final boolean[] nulls;

    public NullableColumn(Column values, boolean[] nulls) {
        this.values = values.flat();
        this.nulls = nulls;
    }

    /** The column itself if it is nullable, else with no row NULL. */
    public static NullableColumn wrap(Column column) {
        Column flat = column.flat();
        return flat instanceof NullableColumn nullable ? nullable : new NullableColumn(flat, new boolean[flat.size()]);
    }

    public Column values() {
        return values;
    }

    public boolean[] nulls() {
        return nulls;
    }

    @Override
    public int size() {
        return nulls.length;
    }

    @Override
    public NullableColumn take(int[] rows) {
        boolean[] taken = new boolean[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = nulls[rows[i]];
        }
        return new NullableColumn(values.take(rows), taken);
    }

    @Override
    public long hash(int row) {
        return nulls[row] ? NULL_HASH : values.hash(row);
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        NullableColumn nullable = (NullableColumn) other;
        return nulls[row] == nullable.nulls[otherRow] && (nulls[row] || values.same(row, nullable.values, otherRow));
    }

    @Override
    public @Nullable Object value(int row) {
        return nulls[row] ? null : values.value(row);
    }

    @Override
    public long byteSize() {
        return values.byteSize() + nulls.length;
    }

    @Override
    public boolean isNull(int row) {
        return nulls[row];
    }

    @Override
    public long getLong(int row) {
        return values.getLong(row);
    }

    @Override
    public double getDouble(int row) {
        return values.getDouble(row);
    }

    @Override
    public BigInteger getWide(int row) {
        return values.getWide(row);
    }

    @Override
    public Bytes getBytes(int row) {
        return values.getBytes(row);
    }
}
