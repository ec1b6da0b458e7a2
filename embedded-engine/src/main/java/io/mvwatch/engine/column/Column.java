package io.mvwatch.engine.column;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column of a block. It does not know its type: {@link Layout} says which class
 * holds which types. Columns share their arrays, so nobody may write to one.
 *
 * <p>{@link ConstantColumn} and {@link DictionaryColumn} are encodings that never nest inside
 * another column; {@link #flat()} removes them. The per-row readers see through encodings and
 * through Nullable; tight loops read the arrays of the flat classes instead.
 */
public sealed interface Column
        permits LongColumn,
                DoubleColumn,
                StringColumn,
                WideColumn,
                NullableColumn,
                ArrayColumn,
                TupleColumn,
                StateColumn,
                ObjectColumn,
                ConstantColumn,
                DictionaryColumn {

    int size();

    /** The rows at these positions, which may repeat. */
    Column take(int[] rows);

    /** A hash that agrees with {@link #same}. */
    long hash(int row);

    /** Whether two rows fall into one group. {@code other} is flat and has this column's type. */
    boolean same(int row, Column other, int otherRow);

    /** One row boxed: null, Long, Double, BigInteger, {@link Bytes}, a List, a state, a {@link TypedValue} or a {@link JsonObject}. */
    @Nullable
    Object value(int row);

    /** Roughly the memory that the column holds. */
    long byteSize();

    /** The same values in the class of their layout. */
    default Column flat() {
        return this;
    }

    /** The rows from {@code from} up to, not including, {@code to}. */
    default Column slice(int from, int to) {
        return from == 0 && to == size() ? this : take(Rows.range(from, to));
    }

    default Column filter(boolean[] keep) {
        return take(Rows.where(keep, true));
    }

    /** The column under Nullable, where a NULL row holds any value; else this column, flat. */
    default Column withoutNulls() {
        return flat() instanceof NullableColumn nullable ? nullable.values() : flat();
    }

    default boolean isNull(int row) {
        return false;
    }

    default long getLong(int row) {
        throw new IllegalStateException(getClass().getSimpleName() + " holds no longs");
    }

    default double getDouble(int row) {
        throw new IllegalStateException(getClass().getSimpleName() + " holds no doubles");
    }

    default BigInteger getWide(int row) {
        throw new IllegalStateException(getClass().getSimpleName() + " holds no wide integers");
    }

    /** A view of the row's bytes. */
    default Bytes getBytes(int row) {
        throw new IllegalStateException(getClass().getSimpleName() + " holds no strings");
    }

    /** The row's bytes read as UTF-8. */
    default String getString(int row) {
        return getBytes(row).toString();
    }
}
