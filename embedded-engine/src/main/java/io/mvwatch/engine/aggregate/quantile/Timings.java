package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The state of quantileTiming: how often each number of milliseconds was seen. Among many values, long times are rounded. */
final class Timings implements Sketch {
    private static final int LONGEST = 30_000;
    private static final int FIRST_ROUNDED = 1024;
    private static final int STEP = 16;
    private static final int BUCKETS = FIRST_ROUNDED + (LONGEST - FIRST_ROUNDED) / STEP;
    private static final int MOST_IN_SHORT_LIST = 31;
    private static final int MOST_EXACT = 5670;
    private static final int FEWEST_ROUNDED = 5700;
    private static final int BYTES_PER_ENTRY = 80;

    /** The three forms of a serialized state. */
    private static final int SHORT_LIST = 1;

    private static final int LIST = 2;
    private static final int HISTOGRAM = 3;

    private final SortedMap<Integer, Long> counts = new TreeMap<>();
    private final boolean weighted;
    private long total;
    private boolean isHistogram;

    Timings(boolean weighted) {
        this.weighted = weighted;
    }

    @Override
    public void add(double value, long weight) {
        if (value >= 0 && value < 0x1p63) {
            count((int) Math.min(value, LONGEST), weight);
            isHistogram |= weighted && total > MOST_IN_SHORT_LIST;
        }
    }

    private void count(int time, long count) {
        if (count != 0) {
            counts.merge(time, count, Long::sum);
            total += count;
            isHistogram |= total >= FEWEST_ROUNDED;
        }
    }

    @Override
    public void merge(BinaryInput input) {
        long form = input.readUnsigned(1);
        long count = input.readUnsigned(form == SHORT_LIST ? Short.BYTES : Long.BYTES);
        if (form == HISTOGRAM) {
            mergeHistogram(input, count);
            return;
        }
        for (int left = input.require(count); left > 0; left--) {
            count((int) Math.min(input.readUnsigned(Short.BYTES), LONGEST), 1);
        }
    }

    private void mergeHistogram(BinaryInput input, long count) {
        long before = total;
        isHistogram = true;
        if (isDense(count)) {
            IntStream.range(0, BUCKETS).forEach(bucket -> count(start(bucket), input.readUnsigned(Long.BYTES)));
        } else {
            for (long bucket = input.readUnsigned(Short.BYTES);
                    bucket < BUCKETS;
                    bucket = input.readUnsigned(Short.BYTES)) {
                count(start((int) bucket), input.readUnsigned(Long.BYTES));
            }
        }
        count(LONGEST, count - (total - before));
    }

    @Override
    public void write(BinaryOutput output) {
        int form = isHistogram ? HISTOGRAM : total > MOST_IN_SHORT_LIST ? LIST : SHORT_LIST;
        output.write(form, 1);
        output.write(total, form == SHORT_LIST ? Short.BYTES : Long.BYTES);
        if (!isHistogram) {
            counts.forEach(
                    (time, count) -> LongStream.range(0, count).forEach(each -> output.write(time, Short.BYTES)));
            return;
        }
        long[] buckets = new long[BUCKETS];
        counts.headMap(LONGEST)
                .forEach((time, count) ->
                        buckets[time < FIRST_ROUNDED ? time : FIRST_ROUNDED + (time - FIRST_ROUNDED) / STEP] += count);
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            if (isDense(total) || buckets[bucket] != 0) {
                output.write(bucket, isDense(total) ? 0 : Short.BYTES);
                output.write(buckets[bucket], Long.BYTES);
            }
        }
        output.write(LONGEST, isDense(total) ? 0 : Short.BYTES);
    }

    private static boolean isDense(long count) {
        return 2 * count > BUCKETS;
    }

    private static int start(int bucket) {
        return bucket < FIRST_ROUNDED ? bucket : FIRST_ROUNDED + (bucket - FIRST_ROUNDED) * STEP;
    }

    @Override
    public double[] quantiles(double[] levels) {
        if (total > MOST_EXACT && !isHistogram) {
            throw new UnsupportedException(
                    "quantileTiming of " + total + " values, where the order of the rows decides on the rounding");
        }
        return Arrays.stream(levels)
                .map(level -> total == 0
                        ? Double.NaN
                        : isHistogram
                                ? rounded(atRank((long) Math.ceil(level * (double) total)))
                                : atRank(Math.min(total, (long) (level * (double) total) + 1)))
                .toArray();
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_ENTRY * counts.size();
    }

    private int atRank(long rank) {
        long seen = 0;
        for (Map.Entry<Integer, Long> entry : counts.entrySet()) {
            seen += entry.getValue();
            if (seen >= rank) {
                return entry.getKey();
            }
        }
        return LONGEST;
    }

    private static int rounded(int time) {
        if (time < FIRST_ROUNDED || time == LONGEST) {
            return time;
        }
        int bucket = (time - FIRST_ROUNDED) / STEP;
        return FIRST_ROUNDED + bucket * STEP + (int) (IntegerHashes.mix32(bucket) % STEP) - STEP / 2;
    }
}
