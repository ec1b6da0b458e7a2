package io.mvwatch.engine.column;

import org.jspecify.annotations.Nullable;

/** The numbers of keys of one long that lie close together. A key is its own slot, so nothing is hashed or compared. */
final class DenseKeys {
    private static final long SLOTS_PER_KEY = 4;
    private static final long FREE_SLOTS = 1 << 21;

    private final long first;

    /** A key's number plus one. */
    private final int[] slots;

    private DenseKeys(long first, int length) {
        this.first = first;
        slots = new int[length];
    }

    /**
     * A table of the first {@code size} of the known keys that also has slots for the coming ones, unless they lie too
     * far apart. It leaves room on both sides, more above, as keys tend to grow.
     */
    static @Nullable DenseKeys of(long[] known, int size, long[] coming) {
        long least = known[0];
        long most = known[0];
        for (int index = 0; index < size + coming.length; index++) {
            long key = index < size ? known[index] : coming[index - size];
            least = Math.min(least, key);
            most = Math.max(most, key);
        }
        long span = most - least;
        if (span < 0 || span >= Math.min(Rows.MAXIMUM / 2, Math.max(FREE_SLOTS, SLOTS_PER_KEY * size))) {
            return null;
        }
        DenseKeys dense = new DenseKeys(least - span / 8, (int) (span + span / 8 + span / 2 + 1));
        for (int id = 0; id < size; id++) {
            dense.slots[(int) (known[id] - dense.first)] = id + 1;
        }
        return dense;
    }

    boolean hasSlotsFor(long[] keys) {
        long outside = 0;
        for (long key : keys) {
            outside |= (key - first) | (slots.length - 1 - (key - first));
        }
        return outside >= 0;
    }

    /** Writes each key's number to {@code ids} and appends new keys to the {@code size} known ones. Gives the new size. */
    int add(long[] keys, int[] ids, long[] known, int size) {
        int[] table = slots;
        // No read waits for another here, so the processor fetches many slots from memory at once.
        for (int row = 0; row < ids.length; row++) {
            ids[row] = table[(int) (keys[row] - first)] - 1;
        }
        int count = size;
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] < 0) {
                int slot = (int) (keys[row] - first);
                if (table[slot] == 0) {
                    known[count] = keys[row];
                    table[slot] = ++count;
                }
                ids[row] = table[slot] - 1;
            }
        }
        return count;
    }

    void find(long[] keys, int[] ids) {
        for (int row = 0; row < ids.length; row++) {
            long slot = keys[row] - first;
            ids[row] = slot >= 0 && slot < slots.length ? slots[(int) slot] - 1 : -1;
        }
    }

    long byteSize() {
        return (long) Integer.BYTES * slots.length;
    }
}
