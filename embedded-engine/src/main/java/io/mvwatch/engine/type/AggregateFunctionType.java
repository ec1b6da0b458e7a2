package io.mvwatch.engine.type;

import java.util.List;
import java.util.stream.Collectors;

/** The unfinished state of an aggregate; {@code parameters} are literals as ClickHouse prints them. */
public record AggregateFunctionType(String function, List<String> parameters, List<DataType> arguments)
        implements DataType {
    public AggregateFunctionType {
        parameters = List.copyOf(parameters);
        arguments = List.copyOf(arguments);
    }

    @Override
    public Layout layout() {
        return Layout.STATE;
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public String toString() {
        return "AggregateFunction(" + TypeNames.aggregate(function, parameters)
                + arguments.stream().map(argument -> ", " + argument).collect(Collectors.joining()) + ")";
    }
}
