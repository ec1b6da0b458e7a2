package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.collect.Collecting;
import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.type.TupleType;
import java.util.List;

/** The combinator -Distinct: it collects each group's distinct rows, and aggregates them at the end. */
public final class DistinctRows extends ForwardingStates {
    private final Aggregation inner;

    private DistinctRows(GroupStates rows, Aggregation inner) {
        super(rows);
        this.inner = inner;
    }

    public static Aggregation around(AggregateCall call, Aggregation inner) {
        Aggregation rows = Collecting.distinct(
                new AggregateCall(call.name(), List.of(), List.of(new TupleType(call.arguments()))));
        return new Aggregation(
                inner.resultType(), () -> new DistinctRows(rows.states().get(), inner), false);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        super.add(List.of(new TupleColumn(arguments, groups.length)), groups);
    }

    @Override
    public Column result(int groupCount) {
        ArrayColumn rows = (ArrayColumn) super.result(groupCount);
        GroupStates states = inner.states().get();
        states.grow(groupCount);
        states.add(((TupleColumn) rows.elements()).elements(), rows.ownerRows());
        return states.result(groupCount);
    }
}
