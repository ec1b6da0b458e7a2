package io.mvwatch.checks.compare.sampling;

import java.util.List;

/**
 * The slices of a target that earlier audits compared.
 *
 * @param plan a digest of what was compared; under another plan the slices say nothing
 */
public record SliceCheckpoint(String plan, long width, List<CheckedSlice> slices, List<TotalledSlice> totals) {
    public static final SliceCheckpoint EMPTY = new SliceCheckpoint("", 0, List.of(), List.of());
}
