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

    /** Whether the two functions differ only in what does not reach the state. */
    public boolean holdsSameStatesAs(AggregateFunctionType other) {
        return shape().equals(other.shape());
    }

    private AggregateFunctionType shape() {
        String name = function.replaceFirst("^quantiles", "quantile").replaceFirst("MappedArrays", "Map");
        List<DataType> stored = arguments.stream()
                .map(DataType::plain)
                .map(AggregateFunctionType::stored)
                .toList();
        if (name.endsWith("If") && !stored.isEmpty() && stored.stream().noneMatch(DataType::isNullable)) {
            name = name.substring(0, name.length() - 2);
            stored = stored.subList(0, stored.size() - 1);
        }
        return new AggregateFunctionType(
                name,
                name.startsWith("quantile")
                        ? parameters.stream()
                                .limit(name.startsWith("quantileDD") ? 1 : 0)
                                .toList()
                        : parameters,
                name.equals("count") ? List.of() : stored);
    }

    private static DataType stored(DataType type) {
        if (type instanceof DateTime64Type time) {
            return new DateTime64Type(time.scale(), null);
        }
        return type instanceof DateTimeType ? Types.DATETIME : type == Types.BOOL ? Types.UINT8 : type;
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
