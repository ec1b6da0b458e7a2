package io.mvwatch.engine.aggregate.pick;

import io.mvwatch.engine.aggregate.state.SizeGauge;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.type.DataType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Slots for any type. NaN is the least or the greatest only of a group that holds nothing else. */
final class BoxedSlots extends Slots {
    private final Rule rule;
    private final Comparator<Object> order;
    private final SizeGauge gauge = new SizeGauge();
    private @Nullable Object[] values = new Object[0];

    BoxedSlots(DataType type, Rule rule) {
        super(type);
        this.rule = rule;
        this.order = Values.order(type);
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    boolean offer(int group, Column column, int row) {
        return prefers(Objects.requireNonNull(column.value(row)), values[group])
                && keep(group, Values.copy(column, row));
    }

    @Override
    boolean offer(int group, Object value) {
        return prefers(value, values[group]) && keep(group, value);
    }

    private boolean prefers(Object value, @Nullable Object kept) {
        if (kept == null || !rule.compares()) {
            return kept == null || rule == Rule.LAST;
        }
        return !isNaN(value) && (isNaN(kept) || rule.replaces(order.compare(value, kept)));
    }

    private static boolean isNaN(Object value) {
        return value instanceof Double number && number.isNaN();
    }

    private boolean keep(int group, Object value) {
        values[group] = value;
        gauge.count(1);
        return true;
    }

    @Override
    @Nullable
    Object get(int group) {
        return values[group];
    }

    @Override
    long byteSize() {
        return gauge.read(values, Values::byteSize);
    }
}
