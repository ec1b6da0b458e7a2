package io.mvwatch.engine.aggregate.state;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.stream.Collectors;

/** One use of an aggregate. Its arguments are neither Nullable nor LowCardinality when a base function sees them. */
public record AggregateCall(String name, List<String> parameters, List<DataType> arguments) {
    public DataType argument(int index) {
        return arguments.get(index);
    }

    /** Requires that many arguments and no parameters. */
    public AggregateCall require(int argumentCount) {
        return require(argumentCount, 0);
    }

    public AggregateCall require(int argumentCount, int mostParameters) {
        if (arguments.size() != argumentCount) {
            throw refuse("does not take " + arguments.size() + " arguments");
        }
        if (parameters.size() > mostParameters) {
            throw unsupported();
        }
        return this;
    }

    public double number(int parameter) {
        Double number = Doubles.tryParse(parameters.get(parameter));
        if (number == null) {
            throw unsupported();
        }
        return number;
    }

    /** A parameter that is a positive whole number, or {@code absent}. */
    public int size(int parameter, int absent) {
        if (parameter >= parameters.size()) {
            return absent;
        }
        Integer size = Ints.tryParse(parameters.get(parameter));
        if (size == null || size <= 0) {
            throw unsupported();
        }
        return size;
    }

    /** The error for a call that ClickHouse refuses too; {@code problem} follows the function's name. */
    public ExecutionException refuse(String problem) {
        return new ExecutionException("The aggregate function " + name + " " + problem);
    }

    public UnsupportedException unsupported() {
        return new UnsupportedException(
                "aggregate function " + name + (parameters.isEmpty() ? "" : list(parameters)) + list(arguments));
    }

    private static String list(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(", ", "(", ")"));
    }
}
