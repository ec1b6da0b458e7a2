package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.aggregate.combinator.StateCombinators;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StateColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Merges, finishes, reads and writes the columns of AggregateFunction and SimpleAggregateFunction types. */
public final class StateColumns {
    /** The functions that a SimpleAggregateFunction type may name. */
    public static final Set<String> SIMPLE_FUNCTIONS = Set.of(
            "any",
            "anyLast",
            "min",
            "max",
            "sum",
            "sumWithOverflow",
            "groupBitAnd",
            "groupBitOr",
            "groupBitXor",
            "sumMap",
            "minMap",
            "maxMap",
            "groupArrayArray",
            "groupArrayLastArray",
            "groupUniqArrayArray",
            "groupUniqArrayArrayMap",
            "sumMappedArrays",
            "minMappedArrays",
            "maxMappedArrays");

    private static final Set<String> LONE_MERGE_KEEPS = Set.of("uniq", "uniqIf", "uniqArray");

    private StateColumns() {}

    /** The aggregate that takes one column of states and gives the merged state of each group. */
    public static AggregateFunction merger(AggregateFunctionType type) {
        return new Aggregates.BoundAggregate(
                StateCombinators.givingStates(type, StateCombinators.takingStates(aggregation(type))));
    }

    /** Whether merging one state into an empty one is known to give the same bytes. A sketch may be compressed anew. */
    public static boolean isUnchangedByLoneMerge(AggregateFunctionType type) {
        return LONE_MERGE_KEEPS.contains(type.function());
    }

    /** The aggregate with which merges combine a column of this type. Its result has the type's layout. */
    public static AggregateFunction merger(SimpleAggregateFunctionType type) {
        return Aggregates.bind(type.function(), type.parameters(), List.of(type.inner()));
    }

    /** The aggregate that takes one column of states and gives the finished value of each group. */
    public static AggregateFunction finisher(AggregateFunctionType type) {
        return new Aggregates.BoundAggregate(StateCombinators.takingStates(aggregation(type)));
    }

    /** Gives the states of a column in ClickHouse's serialized form. */
    public static UnaryOperator<Column> serializer(AggregateFunctionType type) {
        GroupStates empty = exchangeable(type).states().get();
        empty.grow(1);
        BinaryOutput written = new BinaryOutput();
        empty.write(0, written);
        Bytes emptyState = written.drain();
        return states -> {
            StringColumnBuilder output = new StringColumnBuilder();
            for (int row = 0; row < states.size(); row++) {
                output.appendBytes(states.value(row) instanceof Bytes state ? state : emptyState);
            }
            return output.build();
        };
    }

    /** Reads and checks one state in ClickHouse's serialized form, and gives it as a value of a {@link StateColumn}. */
    public static Function<BinaryInput, Bytes> reader(AggregateFunctionType type) {
        Aggregation aggregation = exchangeable(type);
        return input -> {
            GroupStates scratch = aggregation.states().get();
            scratch.grow(1);
            return input.capture(() -> scratch.merge(0, input));
        };
    }

    private static Aggregation aggregation(AggregateFunctionType type) {
        return Aggregates.aggregation(type.function(), type.parameters(), type.arguments());
    }

    private static Aggregation exchangeable(AggregateFunctionType type) {
        Aggregation aggregation = aggregation(type);
        if (!aggregation.exchangeable()) {
            throw new UnsupportedException("the serialized form of " + type);
        }
        return aggregation;
    }
}
