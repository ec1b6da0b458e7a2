package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Share;

/**
 * One step of a slice: what one look compares.
 *
 * @param rowsRead about how many rows the server reads for it; a share of the keys saves none
 */
public record Piece(Cut cut, int step, Range range, Share share, long sourceRows, long targetRows, long rowsRead) {}
