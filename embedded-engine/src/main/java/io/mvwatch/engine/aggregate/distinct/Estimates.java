package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.error.UnsupportedException;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** The results of the distinct counts that are exact for few values and use HyperLogLog for many. */
final class Estimates {
    private static final int COMBINED_PRECISION = 17;
    private static final double COMBINED_MOST_BY_EMPTY_BUCKETS = 177_700;
    private static final int SMALL_PRECISION = 12;
    private static final int SMALL_MOST_EXACT = 16;

    /** The two estimates that HyperLogLog chooses from. */
    private record Buckets(int count, double byEmptyBuckets, double byRanks) {
        static Buckets of(long[] hashes, int hashBits, int precision) {
            int count = 1 << precision;
            int[] ranks = new int[count];
            for (long hash : hashes) {
                int bucket = (int) hash & (count - 1);
                ranks[bucket] = Math.max(
                        ranks[bucket],
                        1 + Math.min(hashBits - precision, Long.numberOfTrailingZeros(hash >>> precision)));
            }
            double byRanks = 0.7213
                    / (1 + 1.079 / count)
                    * count
                    * count
                    / Arrays.stream(ranks)
                            .mapToDouble(rank -> Math.scalb(1.0, -rank))
                            .sum();
            if (byRanks > 0x1p32 / 30) {
                throw new UnsupportedException("an estimate of over 140 million distinct values");
            }
            return new Buckets(
                    count,
                    count
                            * Math.log((double) count
                                    / (double) Arrays.stream(ranks)
                                            .filter(rank -> rank == 0)
                                            .count()),
                    byRanks);
        }
    }

    private Estimates() {}

    static long combined(long[] hashes, int hashBits) {
        int mostExact = hashBits == Integer.SIZE ? 1 << 13 : 1 << 12;
        if (hashes.length < mostExact) {
            return hashes.length;
        }
        Buckets buckets = Buckets.of(hashes, hashBits, COMBINED_PRECISION);
        boolean sparse = buckets.byEmptyBuckets() <= COMBINED_MOST_BY_EMPTY_BUCKETS;
        // At the first bound the order of the rows decides, and in the gap ClickHouse corrects by a table of
        // measurements.
        if (hashes.length == mostExact || (!sparse && buckets.byRanks() <= 5 * buckets.count())) {
            throw new UnsupportedException("the estimate of uniqCombined for " + hashes.length + " values");
        }
        return Math.round(sparse ? buckets.byEmptyBuckets() : buckets.byRanks());
    }

    static long hll12(long[] keys, LongUnaryOperator hash) {
        if (keys.length <= SMALL_MOST_EXACT) {
            return keys.length;
        }
        Buckets buckets = Buckets.of(Arrays.stream(keys).map(hash).toArray(), Integer.SIZE, SMALL_PRECISION);
        return Math.round(
                buckets.byRanks() <= 2.5 * buckets.count() && Double.isFinite(buckets.byEmptyBuckets())
                        ? buckets.byEmptyBuckets()
                        : buckets.byRanks());
    }
}
