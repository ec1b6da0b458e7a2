package io.mvwatch.engine.aggregate.pick;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Slots for the types that are held as longs. */
final class LongSlots extends Slots {
    private final Rule rule;
    private final long signFlip;
    private long[] values = new long[0];
    private boolean[] filled = new boolean[0];

    LongSlots(DataType type, Rule rule) {
        super(type);
        this.rule = rule;
        this.signFlip = type == Types.UINT64 ? Long.MIN_VALUE : 0;
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
        filled = Arrays.copyOf(filled, capacity);
    }

    @Override
    boolean offer(int group, Column column, int row) {
        return offerLong(group, ((LongColumn) column).getLong(row));
    }

    @Override
    boolean offer(int group, Object value) {
        return offerLong(group, (Long) value);
    }

    private boolean offerLong(int group, long value) {
        if (filled[group] && !rule.replaces(Long.compare(value ^ signFlip, values[group] ^ signFlip))) {
            return false;
        }
        filled[group] = true;
        values[group] = value;
        return true;
    }

    @Override
    @Nullable
    Object get(int group) {
        return filled[group] ? values[group] : null;
    }

    @Override
    long byteSize() {
        return (Long.BYTES + 1L) * values.length;
    }
}
