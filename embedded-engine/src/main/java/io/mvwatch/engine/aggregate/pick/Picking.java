package io.mvwatch.engine.aggregate.pick;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.type.DataType;
import java.util.List;

/** min, max, any, anyLast, argMin and argMax. */
public final class Picking {
    private Picking() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.of("min", Picking::least),
                Definition.of("max", Picking::greatest),
                Definition.of("any", call -> single(call, Rule.FIRST), "any_value", "first_value"),
                Definition.of("anyLast", call -> single(call, Rule.LAST), "last_value"),
                Definition.of("argMin", call -> byKey(call, Rule.LEAST), "min_by"),
                Definition.of("argMax", call -> byKey(call, Rule.GREATEST), "max_by"));
    }

    public static Aggregation least(AggregateCall call) {
        return single(call, Rule.LEAST);
    }

    public static Aggregation greatest(AggregateCall call) {
        return single(call, Rule.GREATEST);
    }

    private static Aggregation single(AggregateCall call, Rule rule) {
        DataType type = call.require(1).argument(0);
        return new Aggregation(type, () -> new Single(Slots.of(type, rule)), true);
    }

    private static Aggregation byKey(AggregateCall call, Rule rule) {
        DataType type = call.require(2).argument(0);
        return new Aggregation(
                type, () -> new ByKey(Slots.of(type, Rule.LAST), Slots.of(call.argument(1), rule)), true);
    }

    private record Single(Slots slots) implements GroupStates {
        @Override
        public void grow(int capacity) {
            slots.grow(capacity);
        }

        @Override
        public void add(List<Column> arguments, int[] groups) {
            Column values = arguments.get(0);
            for (int row = 0; row < groups.length; row++) {
                slots.offer(groups[row], values, row);
            }
        }

        @Override
        public void merge(int group, BinaryInput input) {
            Object value = slots.read(input);
            if (value != null) {
                slots.offer(group, value);
            }
        }

        @Override
        public void write(int group, BinaryOutput output) {
            slots.write(group, output);
        }

        @Override
        public Column result(int groupCount) {
            return slots.column(groupCount);
        }

        @Override
        public long byteSize() {
            return slots.byteSize();
        }
    }

    private record ByKey(Slots values, Slots keys) implements GroupStates {
        @Override
        public void grow(int capacity) {
            values.grow(capacity);
            keys.grow(capacity);
        }

        @Override
        public void add(List<Column> arguments, int[] groups) {
            Column keyColumn = arguments.get(1);
            for (int row = 0; row < groups.length; row++) {
                if (keys.offer(groups[row], keyColumn, row)) {
                    values.offer(groups[row], arguments.get(0), row);
                }
            }
        }

        @Override
        public void merge(int group, BinaryInput input) {
            Object value = values.read(input);
            Object key = keys.read(input);
            if (value != null && key != null && keys.offer(group, key)) {
                values.offer(group, value);
            }
        }

        @Override
        public void write(int group, BinaryOutput output) {
            values.write(group, output);
            keys.write(group, output);
        }

        @Override
        public Column result(int groupCount) {
            return values.column(groupCount);
        }

        @Override
        public long byteSize() {
            return values.byteSize() + keys.byteSize();
        }
    }
}
