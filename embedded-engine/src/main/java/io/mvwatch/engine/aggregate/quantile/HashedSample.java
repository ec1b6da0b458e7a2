package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The state of quantileDeterministic: the values whose determinator has a hash that ends in enough zero bits. */
final class HashedSample implements Sketch {
    private static final int BYTES_PER_SAMPLE = 32;

    private record Sample(double value, int hash) {}

    private final List<Sample> samples = new ArrayList<>();
    private final DataType type;
    private final ValueCodec codec;
    private long total;
    private int mask;

    HashedSample(DataType type, ValueCodec codec) {
        this.type = type;
        this.codec = codec;
    }

    @Override
    public void add(double value, long determinator) {
        total++;
        keep(new Sample(value, (int) IntegerHashes.mix64(determinator)));
    }

    @Override
    public void merge(BinaryInput input) {
        long count = input.readUnsigned(Long.BYTES);
        total += input.readUnsigned(Long.BYTES);
        for (int left = input.require(count); left > 0; left--) {
            Number value = (Number) Values.read(codec, input);
            input.view(paddingBeforeHash());
            keep(new Sample(
                    type == Types.UINT64 ? Numbers.unsignedToDouble(value.longValue()) : value.doubleValue(),
                    (int) input.readUnsigned(Integer.BYTES)));
            input.view(paddingAfterHash());
        }
    }

    /** ClickHouse writes each sample as it lies in memory, and leaves out how far the sample was thinned. */
    private int paddingBeforeHash() {
        return Math.max(0, Integer.BYTES - Widths.of(type));
    }

    private int paddingAfterHash() {
        return Math.max(0, Widths.of(type) - Integer.BYTES);
    }

    @Override
    public void write(BinaryOutput output) {
        output.write(samples.size(), Long.BYTES);
        output.write(total, Long.BYTES);
        for (Sample sample : samples) {
            codec.write(
                    type.isFloat()
                            ? (Object) sample.value()
                            : (Object) new BigDecimal(sample.value())
                                    .min(new BigDecimal((type == Types.UINT64 ? Types.UINT64 : Types.INT64).maximum()))
                                    .longValue(),
                    output);
            output.write(0, paddingBeforeHash());
            output.write(sample.hash(), Integer.BYTES);
            output.write(0, paddingAfterHash());
        }
    }

    @Override
    public double[] quantiles(double[] levels) {
        return Reservoir.interpolate(
                samples.stream().mapToDouble(Sample::value).sorted().toArray(), levels);
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_SAMPLE * samples.size();
    }

    private void keep(Sample sample) {
        while ((sample.hash() & mask) == 0 && samples.size() >= Reservoir.CAPACITY) {
            if (mask == -1) {
                throw new UnsupportedException("quantileDeterministic with too few different determinators");
            }
            thin(2 * mask + 1);
        }
        if ((sample.hash() & mask) == 0) {
            samples.add(sample);
        }
    }

    private void thin(int newMask) {
        if (newMask != mask) {
            mask = newMask;
            samples.removeIf(sample -> (sample.hash() & newMask) != 0);
        }
    }
}
