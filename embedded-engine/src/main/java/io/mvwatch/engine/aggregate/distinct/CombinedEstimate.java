package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.error.UnsupportedException;
import java.util.Arrays;

/** The estimate of uniqCombined: exact for few hashes, and by HyperLogLog with 17 bits of precision for many. */
final class CombinedEstimate {
    private static final int PRECISION = 17;
    private static final int BUCKETS = 1 << PRECISION;
    private static final double MOST_BY_EMPTY_BUCKETS = 177_700;

    private CombinedEstimate() {}

    static long of(long[] hashes, int hashBits) {
        int mostExact = hashBits == Integer.SIZE ? 1 << 13 : 1 << 12;
        if (hashes.length < mostExact) {
            return hashes.length;
        }
        int[] ranks = new int[BUCKETS];
        for (long hash : hashes) {
            int bucket = (int) hash & (BUCKETS - 1);
            ranks[bucket] = Math.max(
                    ranks[bucket], 1 + Math.min(hashBits - PRECISION, Long.numberOfTrailingZeros(hash >>> PRECISION)));
        }
        double byEmptyBuckets = BUCKETS
                * Math.log((double) BUCKETS
                        / (double)
                                Arrays.stream(ranks).filter(rank -> rank == 0).count());
        double raw = 0.7213
                / (1 + 1.079 / BUCKETS)
                * BUCKETS
                * BUCKETS
                / Arrays.stream(ranks)
                        .mapToDouble(rank -> Math.scalb(1.0, -rank))
                        .sum();
        // At the first bound the order of the rows decides, and in the gap ClickHouse corrects by a table of
        // measurements.
        if (hashes.length == mostExact
                || (byEmptyBuckets > MOST_BY_EMPTY_BUCKETS && raw <= 5 * BUCKETS)
                || raw > 0x1p32 / 30) {
            throw new UnsupportedException("the estimate of uniqCombined for " + hashes.length + " values");
        }
        return Math.round(byEmptyBuckets <= MOST_BY_EMPTY_BUCKETS ? byEmptyBuckets : raw);
    }
}
