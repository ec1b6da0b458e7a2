package io.mvwatch.engine.type;

import java.util.List;

/** A value of the inner type that merges combine with {@code function}. */
public record SimpleAggregateFunctionType(String function, List<String> parameters, DataType inner)
        implements DataType {
    public SimpleAggregateFunctionType {
        parameters = List.copyOf(parameters);
    }

    @Override
    public Layout layout() {
        return inner.layout();
    }

    @Override
    public DataType plain() {
        return inner.plain();
    }

    @Override
    public DataType unwrapped() {
        return inner.unwrapped();
    }

    @Override
    public boolean canBeNullable() {
        return inner.canBeNullable();
    }

    @Override
    public String toString() {
        return "SimpleAggregateFunction(" + TypeNames.aggregate(function, parameters) + ", " + inner + ")";
    }
}
