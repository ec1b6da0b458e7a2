package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Remembers which groups saw a row, and gives the others NULL or a default. */
public final class Presence extends ForwardingStates {
    /** Where a serialized state tells whether it saw a row. */
    public enum Flag {
        /** First, and nothing follows if it saw none. */
        LEADING,
        /** First, and set whether it saw a row or not. */
        ALWAYS_SET,
        TRAILING
    }

    private final DataType resultType;
    private final Flag flag;
    private boolean[] seen = new boolean[0];

    private Presence(GroupStates inner, DataType resultType, Flag flag) {
        super(inner);
        this.resultType = resultType;
        this.flag = flag;
    }

    public static Aggregation around(Aggregation inner, DataType resultType, Flag flag) {
        return new Aggregation(
                resultType, () -> new Presence(inner.states().get(), resultType, flag), inner.exchangeable());
    }

    @Override
    public void grow(int capacity) {
        super.grow(capacity);
        seen = Arrays.copyOf(seen, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        super.add(arguments, groups);
        for (int group : groups) {
            seen[group] = true;
        }
    }

    @Override
    public void merge(int group, BinaryInput input) {
        if (flag == Flag.TRAILING) {
            super.merge(group, input);
            seen[group] |= input.readFlag();
        } else if (input.readFlag()) {
            super.merge(group, input);
            seen[group] = true;
        }
    }

    @Override
    public void write(int group, BinaryOutput output) {
        if (flag == Flag.TRAILING) {
            super.write(group, output);
            output.writeFlag(seen[group]);
            return;
        }
        boolean present = seen[group] || flag == Flag.ALWAYS_SET;
        output.writeFlag(present);
        if (present) {
            super.write(group, output);
        }
    }

    @Override
    public Column result(int groupCount) {
        if (flag == Flag.ALWAYS_SET) {
            return super.result(groupCount);
        }
        int[] rows = new int[groupCount];
        Arrays.setAll(rows, group -> seen[group] ? group : -1);
        return Columns.takeOrDefault(resultType, super.result(groupCount), rows);
    }
}
