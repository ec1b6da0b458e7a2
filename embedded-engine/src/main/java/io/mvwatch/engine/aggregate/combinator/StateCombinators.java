package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StateColumn;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.List;

/** The combinators that give and take unfinished states. A state is the {@link Bytes} of its serialized form. */
public final class StateCombinators {
    private StateCombinators() {}

    public static Aggregation givingStates(AggregateFunctionType type, Aggregation inner) {
        return new Aggregation(
                type,
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public Column result(int groupCount) {
                        Object[] states = new Object[groupCount];
                        BinaryOutput output = new BinaryOutput();
                        for (int group = 0; group < groupCount; group++) {
                            write(group, output);
                            states[group] = Bytes.of(output.drain().toArray());
                        }
                        return new StateColumn(states);
                    }
                },
                inner.exchangeable());
    }

    public static Aggregation takingStates(Aggregation inner) {
        return new Aggregation(
                inner.resultType(),
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        Column states = arguments.get(0);
                        for (int row = 0; row < groups.length; row++) {
                            if (states.value(row) instanceof Bytes state) {
                                merge(groups[row], new BinaryInput(state));
                            }
                        }
                    }
                },
                inner.exchangeable());
    }
}
