package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.column.Rows;
import java.util.Arrays;
import java.util.List;

/** The combinators that choose which rows an aggregate sees. */
public final class RowCombinators {
    private RowCombinators() {}

    /** Only the rows whose last argument is true. */
    public static Aggregation conditional(Aggregation inner) {
        return new Aggregation(
                inner.resultType(),
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        List<Column> values = arguments.subList(0, arguments.size() - 1);
                        int[] rows = Rows.where(Columns.truth(arguments.get(values.size())), true);
                        if (rows.length == groups.length) {
                            super.add(values, groups);
                        } else {
                            super.add(Columns.take(values, rows), Rows.take(groups, rows));
                        }
                    }
                },
                inner.exchangeable());
    }

    /** The elements of arrays as rows. */
    public static Aggregation overElements(AggregateCall call, Aggregation inner) {
        return new Aggregation(
                inner.resultType(),
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        super.add(
                                elements(call, arguments),
                                Rows.take(groups, ((ArrayColumn) arguments.get(0)).ownerRows()));
                    }
                },
                inner.exchangeable());
    }

    /** Only the rows without a NULL. */
    public static Aggregation skippingNulls(Aggregation inner) {
        return new Aggregation(
                inner.resultType(),
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        Keys present = Keys.withoutNulls(arguments, groups.length);
                        super.add(present.columns(), Rows.take(groups, present.rows()));
                    }
                },
                inner.exchangeable());
    }

    static List<Column> elements(AggregateCall call, List<Column> arrays) {
        int[] offsets = ((ArrayColumn) arrays.get(0)).offsets();
        if (!arrays.stream().allMatch(other -> Arrays.equals(offsets, ((ArrayColumn) other).offsets()))) {
            throw call.refuse("needs arrays of equal size");
        }
        return arrays.stream().map(array -> ((ArrayColumn) array).elements()).toList();
    }
}
