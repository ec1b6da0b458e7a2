package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Numbers;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** The state of quantileBFloat16: the weight of each value, cut to the upper half of a Float32. */
final class BFloat16Histogram implements Sketch {
    private static final int BYTES_PER_ENTRY = 80;

    private final SortedMap<Float, Long> weights = new TreeMap<>();

    @Override
    public void add(double value, long weight) {
        count(Float.floatToRawIntBits((float) value) >>> Short.SIZE, weight);
    }

    private void count(long upperHalf, long weight) {
        weights.merge(Float.intBitsToFloat((int) upperHalf << Short.SIZE), weight, Long::sum);
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            count(input.readUnsigned(Short.BYTES), input.readUnsigned(Long.BYTES));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(weights.size());
        weights.forEach((value, weight) -> {
            output.write(Float.floatToRawIntBits(value) >>> Short.SIZE, Short.BYTES);
            output.write(weight, Long.BYTES);
        });
    }

    @Override
    public double[] quantiles(double[] levels) {
        double total =
                weights.values().stream().mapToDouble(Numbers::unsignedToDouble).sum();
        return Arrays.stream(levels)
                .map(level ->
                        weights.isEmpty() ? Double.NaN : WeightedValues.atWeight(weights, Math.ceil(total * level)))
                .toArray();
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_ENTRY * weights.size();
    }
}
