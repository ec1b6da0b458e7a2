package io.mvwatch.engine.aggregate.state;

import io.mvwatch.engine.type.DataType;
import java.util.function.Supplier;

/**
 * An aggregate bound to its arguments.
 *
 * @param exchangeable whether its serialized states are those of ClickHouse, and not the engine's own
 */
public record Aggregation(DataType resultType, Supplier<GroupStates> states, boolean exchangeable) {
    /** An aggregate that keeps one object for each group. */
    public static Aggregation perGroup(DataType resultType, Supplier<GroupState> state, boolean exchangeable) {
        return new Aggregation(resultType, () -> new ObjectStates(resultType, state), exchangeable);
    }
}
