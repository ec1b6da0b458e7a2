package io.mvwatch.engine.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Hashes for the engine's own tables; no result depends on them. */
final class Hashing {
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Hashing() {}

    static long combine(long hash, long next) {
        long mixed = (hash ^ next) * MULTIPLIER;
        return mixed ^ (mixed >>> 29);
    }

    /** Where a hash starts its search in a table whose length is a power of two. */
    static int slot(long hash, int length) {
        return (int) ((hash * MULTIPLIER) >>> 32) & (length - 1);
    }

    /** Enters an id, plus one, in the first free slot for its hash. */
    static void place(int[] slots, long hash, int id) {
        int slot = slot(hash, slots.length);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = id + 1;
    }

    static long bytes(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int position = from;
        for (; position + Long.BYTES <= to; position += Long.BYTES) {
            hash = combine(hash, (long) WORDS.get(bytes, position));
        }
        long tail = 0;
        for (; position < to; position++) {
            tail = (tail << 8) | (bytes[position] & 0xFF);
        }
        return combine(hash, tail << 8);
    }
}
