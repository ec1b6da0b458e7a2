package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;

/** The state of quantile: a sample of at most 8192 values, drawn by a generator with a fixed seed. */
final class Reservoir implements Sketch {
    static final int CAPACITY = 8192;
    private static final long MULTIPLIER = 6364136223846793005L;
    private static final long SEED = 123459;

    private final DataType type;
    private final ValueCodec codec;
    private double[] samples = new double[4];
    private long total;
    private long random = SEED;

    Reservoir(DataType type, ValueCodec codec) {
        this.type = type;
        this.codec = codec;
    }

    /** The value at each level of sorted samples, between the two nearest. */
    static double[] interpolate(double[] sorted, double[] levels) {
        return Arrays.stream(levels)
                .map(level -> {
                    double index = level * (sorted.length - 1);
                    int left = (int) index;
                    if (left + 1 >= sorted.length) {
                        return sorted.length == 0 ? Double.NaN : sorted[left];
                    }
                    return sorted[left] * (left + 1 - index) + sorted[left + 1] * (index - left);
                })
                .toArray();
    }

    @Override
    public void add(double value, long extra) {
        long position = ++total <= CAPACITY ? total - 1 : nextRandom(total);
        if (position < CAPACITY) {
            if (position == samples.length) {
                samples = Arrays.copyOf(samples, Math.min(CAPACITY, 2 * samples.length + 1));
            }
            samples[(int) position] = value;
        }
    }

    @Override
    public void merge(BinaryInput input) {
        long capacity = input.readUnsigned(Long.BYTES);
        long theirTotal = input.readUnsigned(Long.BYTES);
        if (capacity != CAPACITY || theirTotal < 0) {
            throw new ExecutionException("The state of quantile is damaged");
        }
        input.readString();
        double[] theirs = new double[(int) Math.min(CAPACITY, theirTotal)];
        Arrays.setAll(theirs, index -> number(Values.read(codec, input)));
        if (theirTotal <= CAPACITY) {
            addAll(theirs);
        } else if (total <= CAPACITY) {
            double[] ours = kept();
            samples = theirs;
            total = theirTotal;
            addAll(ours);
        } else {
            mergeFull(theirs, theirTotal);
        }
    }

    private void mergeFull(double[] theirs, long theirTotal) {
        total += theirTotal;
        double step = (double) total / (double) theirTotal;
        if (step * 2 < CAPACITY) {
            for (double position = 0; position < CAPACITY; position += step) {
                samples[(int) position] = theirs[(int) position];
            }
            return;
        }
        long position = nextRandom((long) step);
        if (position < CAPACITY) {
            samples[(int) position] = theirs[(int) position];
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.write(CAPACITY, Long.BYTES);
        output.write(total, Long.BYTES);
        output.writeString(Bytes.of(MULTIPLIER + " 0 " + Long.toUnsignedString(random)));
        for (double sample : kept()) {
            codec.write(stored(sample), output);
        }
    }

    @Override
    public double[] quantiles(double[] levels) {
        return interpolate(Arrays.stream(kept()).sorted().toArray(), levels);
    }

    @Override
    public long byteSize() {
        return (long) Double.BYTES * samples.length;
    }

    private double number(Object value) {
        return type == Types.UINT64 ? Numbers.unsignedToDouble((Long) value) : ((Number) value).doubleValue();
    }

    private Object stored(double sample) {
        if (type.isFloat()) {
            return sample;
        }
        return type == Types.UINT64 && sample >= 0x1p63 ? (long) (sample - 0x1p63) ^ Long.MIN_VALUE : (long) sample;
    }

    private double[] kept() {
        return Arrays.copyOf(samples, (int) Math.min(CAPACITY, total));
    }

    private void addAll(double[] values) {
        for (double value : values) {
            add(value, 0);
        }
    }

    /** The generator pcg32_fast. */
    private long nextRandom(long limit) {
        long previous = random;
        random *= MULTIPLIER;
        return (((previous ^ (previous >>> 22)) >>> (22 + (previous >>> 61))) & 0xFFFF_FFFFL) % limit;
    }
}
