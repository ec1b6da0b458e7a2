package io.mvwatch.engine.aggregate.state;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Sums the sizes of many states, but only once enough has been added to pay for the walk. */
public final class SizeGauge {
    private static final int BYTES_PER_OBJECT = 32;
    private static final long ROWS_PER_STATE = 4;
    /** Past this many rows the walk gets relatively dearer, so that the sum does not grow too stale. */
    private static final long MOST_PATIENT_ROWS = 1 << 16;

    private static final long MOST_STATES_PER_ROW = 4;

    private long rows;
    private long bytes;

    public void count(int addedRows) {
        rows += addedRows;
    }

    public <T> long read(@Nullable T[] states, ToLongFunction<T> size) {
        if (rows >= Math.min(ROWS_PER_STATE * states.length, MOST_PATIENT_ROWS)
                && rows * MOST_STATES_PER_ROW >= states.length) {
            rows = 0;
            bytes = 0;
            for (T state : states) {
                bytes += state == null ? Integer.BYTES : BYTES_PER_OBJECT + size.applyAsLong(state);
            }
        }
        return bytes;
    }
}
