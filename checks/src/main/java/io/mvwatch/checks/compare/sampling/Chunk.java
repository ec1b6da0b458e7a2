package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;

/**
 * One step of a slice: what one read compares.
 *
 * @param rowsRead about how many rows the server reads for it; a hash bucket saves none
 */
public record Chunk(
        Slice slice,
        int step,
        int steps,
        Range range,
        HashBucket bucket,
        long sourceRows,
        long targetRows,
        long rowsRead) {}
