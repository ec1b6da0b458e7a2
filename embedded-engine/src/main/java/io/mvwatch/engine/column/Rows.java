package io.mvwatch.engine.column;

import io.mvwatch.engine.error.LimitException;
import java.util.Arrays;

/** Arrays of row positions, as {@link Column#take} wants them. */
public final class Rows {
    /** The most elements or bytes that one column holds. */
    public static final int MAXIMUM = 1 << 30;

    private Rows() {}

    /** The positions from {@code from} up to, not including, {@code to}. */
    public static int[] range(int from, int to) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = from + i;
        }
        return rows;
    }

    /** The positions at which a flag has the wanted value. */
    public static int[] where(boolean[] flags, boolean wanted) {
        int[] rows = new int[flags.length];
        int count = 0;
        for (int row = 0; row < flags.length; row++) {
            rows[count] = row;
            count += flags[row] == wanted ? 1 : 0;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    /** The entries of {@code values} at these positions. */
    public static int[] take(int[] values, int[] rows) {
        int[] taken = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }

    /** A length for an array, or a refusal if no column can be that long. */
    public static int checkedLength(long length) {
        if (length < 0 || length > MAXIMUM) {
            throw new LimitException("One column of a block would pass the limit of " + MAXIMUM + " elements or bytes");
        }
        return (int) length;
    }

    /** The new length of an array that must grow to hold {@code needed} elements. */
    public static int grownLength(int length, long needed) {
        return Math.max(checkedLength(needed), (int) Math.min(MAXIMUM, 2L * length));
    }
}
