package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.ArrayList;
import java.util.List;

/** The state of quantileDeterministic: the values whose determinator has a hash that ends in enough zero bits. */
final class HashedSample implements Sketch {
    private static final int BYTES_PER_SAMPLE = 32;

    private record Sample(double value, int hash) {}

    private final List<Sample> samples = new ArrayList<>();
    private int mask;

    @Override
    public void add(double value, long determinator) {
        keep(new Sample(value, (int) IntegerHashes.mix64(determinator)));
    }

    @Override
    public void merge(BinaryInput input) {
        thin(mask | (int) input.readUnsigned(Integer.BYTES));
        for (int left = input.readCount(); left > 0; left--) {
            keep(new Sample(input.readDouble(), (int) input.readUnsigned(Integer.BYTES)));
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.write(mask, Integer.BYTES);
        output.writeVariable(samples.size());
        for (Sample sample : samples) {
            output.writeDouble(sample.value());
            output.write(sample.hash(), Integer.BYTES);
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
