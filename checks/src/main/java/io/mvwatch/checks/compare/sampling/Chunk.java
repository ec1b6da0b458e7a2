package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;

/**
 * One step of a slice: what one look compares.
 *
 * @param rowsRead about how many rows the server reads for it; a share of the keys saves none
 */
public record Chunk(
        Slice cut, int step, Range range, HashBucket share, long sourceRows, long targetRows, long rowsRead) {}
