package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.IntegerType;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** The bitwise AND, OR or XOR of each group's values. */
final class BitFolds implements GroupStates {
    private final IntegerType type;
    private final LongBinaryOperator operator;
    private final long neutral;
    private long[] bits = new long[0];

    private BitFolds(IntegerType type, LongBinaryOperator operator, long neutral) {
        this.type = type;
        this.operator = operator;
        this.neutral = neutral;
    }

    static Aggregation bind(AggregateCall call, LongBinaryOperator operator, long neutral) {
        if (call.require(1).argument(0) instanceof IntegerType given && given.isNativeInteger()) {
            IntegerType type = IntegerType.of(given.bits(), given.signed());
            return new Aggregation(type, () -> new BitFolds(type, operator, neutral), true);
        }
        throw call.unsupported();
    }

    @Override
    public void grow(int capacity) {
        int known = bits.length;
        bits = Arrays.copyOf(bits, capacity);
        Arrays.fill(bits, known, capacity, neutral);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        long[] values = ((LongColumn) arguments.get(0)).values();
        for (int row = 0; row < groups.length; row++) {
            bits[groups[row]] = operator.applyAsLong(bits[groups[row]], values[row]);
        }
    }

    @Override
    public void merge(int group, BinaryInput input) {
        bits[group] = operator.applyAsLong(bits[group], input.readUnsigned(Widths.of(type)));
    }

    @Override
    public void write(int group, BinaryOutput output) {
        output.write(bits[group], Widths.of(type));
    }

    @Override
    public Column result(int groupCount) {
        return new LongColumn(Arrays.stream(bits, 0, groupCount).map(type::wrap).toArray());
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * bits.length;
    }
}
