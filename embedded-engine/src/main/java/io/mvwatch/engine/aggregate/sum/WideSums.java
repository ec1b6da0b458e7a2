package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.WideColumn;
import io.mvwatch.engine.type.IntegerType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sums of 128 or 256 bits. Short values are added in a long until that would overflow. */
final class WideSums implements GroupStates {
    private static final int BYTES_PER_GROUP = 88;

    private final IntegerType type;
    private final ValueCodec codec;
    private BigInteger[] sums = new BigInteger[0];
    private long[] pending = new long[0];

    WideSums(IntegerType type) {
        this.type = type;
        this.codec = ValueCodec.of(type);
    }

    @Override
    public void grow(int capacity) {
        sums = Arrays.copyOf(sums, capacity);
        Arrays.fill(sums, pending.length, capacity, BigInteger.ZERO);
        pending = Arrays.copyOf(pending, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        Column values = arguments.get(0);
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            if (values instanceof LongColumn longs) {
                addShort(group, longs.getLong(row));
            } else {
                sums[group] = sums[group].add(values.getWide(row));
            }
        }
    }

    private void addShort(int group, long value) {
        long sum = pending[group] + value;
        if (((pending[group] ^ sum) & (value ^ sum)) < 0) {
            sums[group] = sums[group].add(BigInteger.valueOf(value));
        } else {
            pending[group] = sum;
        }
    }

    @Override
    public void merge(int group, BinaryInput input) {
        sums[group] = sums[group].add((BigInteger) Values.read(codec, input));
    }

    @Override
    public void write(int group, BinaryOutput output) {
        codec.write(total(group), output);
    }

    @Override
    public Column result(int groupCount) {
        return new WideColumn(
                IntStream.range(0, groupCount).mapToObj(this::total).toArray(BigInteger[]::new));
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_GROUP * sums.length;
    }

    private BigInteger total(int group) {
        return type.wrap(sums[group].add(BigInteger.valueOf(pending[group])));
    }
}
