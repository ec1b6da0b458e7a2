package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds aggregate functions by name, with their combinators. */
public final class Aggregates {
    /** The functions that take JSON, Dynamic or Variant as their first argument. */
    private static final Set<String> TAKE_OBJECTS = Set.of("any", "anyLast", "argMin", "argMax", "count", "groupArray");

    private Aggregates() {}

    public static boolean exists(String name) {
        return AggregateName.parse(name).isPresent();
    }

    /** The name of the function under the combinators and aliases: quantile for medianMergeIf. */
    public static Optional<String> baseName(String name) {
        return AggregateName.parse(name).map(parsed -> parsed.base().name());
    }

    /** Every function without combinators, with its aliases. */
    public static Map<String, List<String>> aliasesByName() {
        return Definitions.ALL.stream().collect(Collectors.toMap(Definition::name, Definition::aliases));
    }

    public static List<String> combinators() {
        return Stream.of(Combinator.values()).map(Combinator::suffix).toList();
    }

    /** Binds a function; {@code parameters} are literals as ClickHouse prints them. */
    public static AggregateFunction bind(String name, List<String> parameters, List<DataType> arguments) {
        return new BoundAggregate(aggregation(name, parameters, arguments));
    }

    static Aggregation aggregation(String name, List<String> parameters, List<DataType> arguments) {
        AggregateName parsed =
                AggregateName.parse(name).orElseThrow(() -> new UnsupportedException("aggregate function " + name));
        boolean hasObjects = arguments.stream().anyMatch(Types::hasObjects);
        if (hasObjects
                && (!TAKE_OBJECTS.contains(parsed.base().name())
                        || arguments.stream().skip(1).anyMatch(Types::hasObjects))) {
            throw new AggregateCall(name, parameters, arguments).unsupported();
        }
        Aggregation bound = new Composition(parsed, parameters, arguments).bind();
        if (hasObjects) {
            return new Aggregation(bound.resultType(), bound.states(), false);
        }
        if (parsed.picksAValue()
                && arguments.get(0) instanceof SimpleAggregateFunctionType simple
                && !simple.isNullable()
                && simple.inner().equals(bound.resultType())) {
            return new Aggregation(simple, bound.states(), bound.exchangeable());
        }
        return bound;
    }

    record BoundAggregate(Aggregation aggregation) implements AggregateFunction {
        @Override
        public DataType resultType() {
            return aggregation.resultType();
        }

        @Override
        public Accumulator accumulator() {
            return new Growing(aggregation.states().get());
        }
    }

    private static final class Growing implements Accumulator {
        private final GroupStates states;
        private int capacity;

        Growing(GroupStates states) {
            this.states = states;
        }

        @Override
        public void add(List<Column> arguments, int[] groups, int groupCount) {
            reserve(groupCount);
            states.add(arguments, groups);
        }

        @Override
        public Column result(int groupCount) {
            reserve(groupCount);
            return states.result(groupCount);
        }

        @Override
        public long byteSize() {
            return states.byteSize();
        }

        private void reserve(int groupCount) {
            if (groupCount > capacity) {
                capacity = Rows.grownLength(capacity, groupCount);
                states.grow(capacity);
            }
        }
    }
}
