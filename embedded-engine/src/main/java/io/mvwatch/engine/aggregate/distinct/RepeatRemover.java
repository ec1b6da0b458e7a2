package io.mvwatch.engine.aggregate.distinct;

import java.util.Arrays;

/** Removes repeated hashes from arrays, with one table that all groups share so that it stays in the processor's cache. */
final class RepeatRemover {
    private static final int SPREAD = 0x9E37_79B1;

    private int[] table = new int[0];

    /** Moves the distinct ones among the first {@code size} hashes to the front, and gives their number. */
    int apply(int[] hashes, int size) {
        int length = 8 * Integer.highestOneBit(size);
        if (table.length < length) {
            table = new int[length];
        } else {
            Arrays.fill(table, 0, length, 0);
        }
        int[] slots = table;
        int shift = Integer.numberOfLeadingZeros(length - 1);
        boolean hasZero = false;
        int kept = 0;
        for (int index = 0; index < size; index++) {
            int hash = hashes[index];
            int slot = (hash * SPREAD) >>> shift;
            while (slots[slot] != 0 && slots[slot] != hash) {
                slot = (slot + 1) & (length - 1);
            }
            hashes[kept] = hash;
            kept += slots[slot] != hash || (hash == 0 && !hasZero) ? 1 : 0;
            hasZero |= hash == 0;
            slots[slot] = hash;
        }
        return kept;
    }
}
