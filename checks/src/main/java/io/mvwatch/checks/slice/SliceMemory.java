package io.mvwatch.checks.slice;

import java.util.List;

/**
 * The slices of a target that earlier audits compared.
 *
 * @param plan a digest of what was compared; under another plan the slices say nothing
 */
public record SliceMemory(String plan, long width, List<CheckedSlice> slices) {
    public static final SliceMemory EMPTY = new SliceMemory("", 0, List.of());
}
