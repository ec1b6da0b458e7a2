package io.mvwatch.engine.aggregate.state;

import java.util.List;
import java.util.function.Function;

/**
 * An aggregate function without combinators.
 *
 * @param counts whether it gives its default result, and not NULL, where it saw only NULLs
 */
public record Definition(
        String name, Function<AggregateCall, Aggregation> binder, boolean counts, List<String> aliases) {
    public static Definition of(String name, Function<AggregateCall, Aggregation> binder, String... aliases) {
        return new Definition(name, binder, false, List.of(aliases));
    }

    public static Definition counting(String name, Function<AggregateCall, Aggregation> binder) {
        return new Definition(name, binder, true, List.of());
    }
}
