package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.Types;
import org.jspecify.annotations.Nullable;

/** The optional last argument of the time functions. */
public final class ZoneArgument {
    private ZoneArgument() {}

    /** The zone that the argument at {@code index} names; without one, that of the time at {@code timeIndex}. */
    public static @Nullable String name(Call call, int index, int timeIndex) {
        if (index >= call.count()) {
            return timeIndex < call.count() ? Types.zoneName(call.type(timeIndex)) : null;
        }
        if (!call.isConstant(index) || call.constantString(index).isEmpty()) {
            throw new UnsupportedException("an empty or varying time zone in " + call.name());
        }
        Types.zone(call.constantString(index));
        return call.constantString(index);
    }

    public static Zone zone(Call call, int index, int timeIndex) {
        String name = name(call, index, timeIndex);
        return Zone.of(name == null ? call.environment().zone() : Types.zone(name));
    }
}
