package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.error.UnsupportedException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoublePredicate;

/** The state of quantileDD, a DDSketch: counts in buckets whose bounds grow by a constant factor. */
final class LogarithmicHistogram implements Sketch {
    private static final int BYTES_PER_ENTRY = 80;

    /** The marks in a serialized state. */
    private static final int MAPPING = 2;

    private static final int POSITIVE = 1;
    private static final int NEGATIVE = 3;
    private static final int ZEROS = 4;
    private static final int LISTED_BUCKETS = 4;
    private static final int CONTIGUOUS_BUCKETS = 12;

    private final double accuracy;
    private final double gamma;
    private final SortedMap<Long, Double> positive = new TreeMap<>();
    private final SortedMap<Long, Double> negative = new TreeMap<>();
    private double zeros;

    LogarithmicHistogram(double accuracy) {
        this.accuracy = accuracy;
        this.gamma = (1 + accuracy) / (1 - accuracy);
    }

    @Override
    public void add(double value, long extra) {
        if (Double.isInfinite(value)) {
            throw new UnsupportedException("quantileDD of an infinite value");
        } else if (Math.abs(value) <= Double.MIN_NORMAL * gamma) {
            zeros++;
        } else {
            (value > 0 ? positive : negative)
                    .merge((long) (Math.log(Math.abs(value)) * (1 / Math.log(gamma))), 1.0, Double::sum);
        }
    }

    @Override
    public void merge(BinaryInput input) {
        if (input.readUnsigned(1) != MAPPING || input.readDouble() != gamma || input.readDouble() != 0) {
            throw new UnsupportedException("a state of quantileDD with another accuracy than its type");
        }
        for (SortedMap<Long, Double> buckets : List.of(positive, negative)) {
            input.view(1);
            boolean contiguous = input.readUnsigned(1) == CONTIGUOUS_BUCKETS;
            int count = input.readCount();
            long first = contiguous ? readSigned(input) : 0;
            long step = contiguous ? readSigned(input) : 0;
            long key = first - step;
            for (int index = 0; index < count; index++) {
                key += contiguous ? step : readSigned(input);
                buckets.merge(key, input.readDouble(), Double::sum);
            }
            buckets.values().removeIf(weight -> weight == 0);
        }
        input.view(1);
        zeros += input.readDouble();
    }

    private static long readSigned(BinaryInput input) {
        long zigzag = input.readVariable();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    @Override
    public void write(BinaryOutput output) {
        output.write(MAPPING, 1);
        output.writeDouble(gamma);
        output.writeDouble(0);
        write(POSITIVE, positive, output);
        write(NEGATIVE, negative, output);
        output.write(ZEROS, 1);
        output.writeDouble(zeros);
    }

    private static void write(int mark, SortedMap<Long, Double> buckets, BinaryOutput output) {
        output.write(mark, 1);
        output.write(LISTED_BUCKETS, 1);
        output.writeVariable(buckets.size());
        long previous = 0;
        for (Map.Entry<Long, Double> bucket : buckets.entrySet()) {
            long step = bucket.getKey() - previous;
            output.writeVariable((step << 1) ^ (step >> (Long.SIZE - 1)));
            output.writeDouble(bucket.getValue());
            previous = bucket.getKey();
        }
    }

    @Override
    public double[] quantiles(double[] levels) {
        double below = total(negative);
        double count = below + zeros + total(positive);
        return Arrays.stream(levels)
                .map(level -> level * (count - 1))
                .map(rank -> count == 0
                        ? Double.NaN
                        : rank < below
                                ? -valueWhere(negative, seen -> seen >= below - rank)
                                : rank < below + zeros ? 0 : valueWhere(positive, seen -> seen > rank - zeros - below))
                .toArray();
    }

    private static double total(SortedMap<Long, Double> buckets) {
        return buckets.values().stream().mapToDouble(weight -> weight).sum();
    }

    /** The value of the first bucket at which the running count is enough. */
    private double valueWhere(SortedMap<Long, Double> buckets, DoublePredicate enough) {
        double seen = 0;
        long key = 0;
        for (Map.Entry<Long, Double> bucket : buckets.entrySet()) {
            key = bucket.getKey();
            seen += bucket.getValue();
            if (enough.test(seen)) {
                break;
            }
        }
        return Math.exp((double) key / (1 / Math.log(gamma))) * (1 + accuracy);
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_ENTRY * (positive.size() + negative.size());
    }
}
