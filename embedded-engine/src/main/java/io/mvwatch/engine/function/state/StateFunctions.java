package io.mvwatch.engine.function.state;

import io.mvwatch.engine.aggregate.Accumulator;
import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.array.Shapes;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** Functions that aggregate within one row. */
public final class StateFunctions {
    private StateFunctions() {}

    public static void declare(Family family) {
        family.add("finalizeAggregation", call -> {
            call.requireCount(1);
            return eachRow(StateColumns.finisher(call.type(0, AggregateFunctionType.class)), 0);
        });
        family.add("initializeAggregation", call -> {
                    call.requireCount(2, Integer.MAX_VALUE);
                    return eachRow(named(call, call.types().subList(1, call.count())), 1);
                })
                .with(Trait.SEES_NULLS);
        family.add("arrayReduce", StateFunctions::reduce);
    }

    private static Bound eachRow(AggregateFunction function, int firstArgument) {
        return new Bound(
                function.resultType(),
                arguments -> aggregate(
                        function,
                        IntStream.range(firstArgument, arguments.count())
                                .mapToObj(arguments::column)
                                .toList(),
                        Rows.range(0, arguments.rows()),
                        arguments.rows()));
    }

    private static Bound reduce(Call call) {
        call.requireCount(2, Integer.MAX_VALUE);
        AggregateFunction function = named(
                call,
                IntStream.range(1, call.count())
                        .mapToObj(index -> call.type(index, ArrayType.class).element())
                        .toList());
        return new Bound(
                function.resultType(),
                arguments -> aggregate(
                        function,
                        Shapes.parallelElements(call, arguments, 1),
                        arguments.arrays(1).ownerRows(),
                        arguments.rows()));
    }

    /** The function that the first argument names, perhaps with parameters. */
    private static AggregateFunction named(Call call, List<DataType> arguments) {
        Expression written = Sql.expression(call.constantString(0));
        return written instanceof Expression.Call function
                ? Aggregates.bind(
                        function.name(),
                        function.arguments().stream().map(Sql::print).toList(),
                        arguments)
                : Aggregates.bind(call.constantString(0), List.of(), arguments);
    }

    private static Column aggregate(AggregateFunction function, List<Column> arguments, int[] groups, int groupCount) {
        Accumulator accumulator = function.accumulator();
        accumulator.add(arguments, groups, groupCount);
        return accumulator.result(groupCount);
    }
}
