package io.mvwatch.engine.column;

import java.util.Arrays;

/** Stretches of equal values. Rows that were stored in the order of their keys have long ones, and need one look-up for each. */
public final class Runs {
    private static final int SAMPLES = 8;
    private static final int SHORTEST = 8;

    private Runs() {}

    /** A guess from a few rows; a wrong one costs only time. */
    public static boolean seemLong(int[] values) {
        int step = values.length / SAMPLES;
        int changes = 0;
        for (int sample = 0; step > SHORTEST && sample < SAMPLES; sample++) {
            changes += end(values, sample * step, sample * step + SHORTEST) - sample * step < SHORTEST ? 1 : 0;
        }
        return step > SHORTEST && changes <= SAMPLES / 4;
    }

    /** The same for the rows of several arrays, which are equal if they are so in each. */
    static boolean seemLong(long[][] parts, int rows) {
        int step = rows / SAMPLES;
        int changes = 0;
        for (int sample = 0; step > SHORTEST && sample < SAMPLES; sample++) {
            changes += end(parts, sample * step, sample * step + SHORTEST) - sample * step < SHORTEST ? 1 : 0;
        }
        return step > SHORTEST && changes <= SAMPLES / 4;
    }

    /** The first position after {@code from} that has another value, or else the length. */
    public static int end(int[] values, int from) {
        return end(values, from, values.length);
    }

    private static int end(int[] values, int from, int limit) {
        int same = Arrays.mismatch(values, from, limit - 1, values, from + 1, limit);
        return same < 0 ? limit : from + same + 1;
    }

    /** The first row after {@code from} that differs in any part, or else {@code limit}. */
    static int end(long[][] parts, int from, int limit) {
        int end = limit;
        for (long[] part : parts) {
            int same = Arrays.mismatch(part, from, end - 1, part, from + 1, end);
            end = same < 0 ? end : from + same + 1;
        }
        return end;
    }
}
