package io.mvwatch.engine.column;

import io.mvwatch.engine.error.UnsupportedException;
import org.jspecify.annotations.Nullable;

/**
 * Unfinished aggregates, each the {@link Bytes} that its aggregate function wrote; null stands for one that has
 * seen no rows.
 */
public final class StateColumn implements Column {
    private static final long BYTES_PER_STATE = 64;

    private final @Nullable Object[] states;

    public StateColumn(@Nullable Object[] states) {
        this.states = states;
    }

    @Override
    public int size() {
        return states.length;
    }

    @Override
    public StateColumn take(int[] rows) {
        @Nullable Object[] taken = new Object[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = states[rows[i]];
        }
        return new StateColumn(taken);
    }

    @Override
    public long hash(int row) {
        throw new UnsupportedException("aggregate states as keys");
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        throw new UnsupportedException("comparing aggregate states");
    }

    @Override
    public @Nullable Object value(int row) {
        return states[row];
    }

    @Override
    public long byteSize() {
        long size = BYTES_PER_STATE * states.length;
        for (Object state : states) {
            size += state instanceof Bytes bytes ? bytes.length() : 0;
        }
        return size;
    }
}
