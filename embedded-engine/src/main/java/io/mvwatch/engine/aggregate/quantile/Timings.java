package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The state of quantileTiming: how often each number of milliseconds was seen. Among many values, long times are rounded. */
final class Timings implements Sketch {
    private static final int LONGEST = 30_000;
    private static final int FIRST_ROUNDED = 1024;
    private static final int STEP = 16;
    private static final int MOST_EXACT = 5670;
    private static final int FEWEST_ROUNDED = 5700;
    private static final int BYTES_PER_ENTRY = 80;

    private final SortedMap<Integer, Long> counts = new TreeMap<>();

    @Override
    public void add(double value, long extra) {
        if (value >= 0 && value < 0x1p63) {
            counts.merge((int) Math.min(value, LONGEST), 1L, Long::sum);
        }
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            counts.merge((int) input.readVariable(), input.readVariable(), Long::sum);
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(counts.size());
        counts.forEach((time, count) -> {
            output.writeVariable(time);
            output.writeVariable(count);
        });
    }

    @Override
    public double[] quantiles(double[] levels) {
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        if (total > MOST_EXACT && total < FEWEST_ROUNDED) {
            throw new UnsupportedException(
                    "quantileTiming of " + total + " values, where the order of the rows decides on the rounding");
        }
        return Arrays.stream(levels)
                .map(level -> total == 0
                        ? Double.NaN
                        : total <= MOST_EXACT
                                ? atRank(Math.min(total, (long) (level * (double) total) + 1))
                                : rounded(atRank((long) Math.ceil(level * (double) total))))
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
