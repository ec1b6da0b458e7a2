package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.Arrays;

/**
 * The state of uniq: a set of 32-bit hashes. When it grows too large it keeps only those whose lowest bits are zero.
 * The order of the hashes in its serialized form may differ from ClickHouse's.
 */
final class ThinnedHashes {
    private static final int MOST_HASHES = 1 << 16;
    private static final int BITS_FOR_THINNING = 15;
    private static final double HASH_RANGE = 0x1p32;

    private int[] slots = new int[16];
    private int size;
    private int thinning;
    private boolean hasZero;

    void add(int hash) {
        if (isKept(hash) && insert(hash) && size > slots.length / 2) {
            makeRoom();
        }
    }

    long estimate() {
        if (thinning == 0) {
            return size;
        }
        // A pseudo-random remainder hides the thinning, and the logarithm makes up for collisions.
        long scaled = ((long) size << thinning) + (IntegerHashes.crc(size) & ((1L << thinning) - 1));
        if (scaled >= (long) HASH_RANGE) {
            throw new UnsupportedException("a uniq estimate of over 4 billion");
        }
        return Math.round(HASH_RANGE * (Math.log(HASH_RANGE) - Math.log(HASH_RANGE - (double) scaled)));
    }

    void merge(BinaryInput input) {
        int theirThinning = (int) input.readUnsigned(1);
        int count = input.readCount();
        if (theirThinning >= Integer.SIZE || count > MOST_HASHES) {
            throw new ExecutionException("The state of uniq is damaged");
        }
        if (theirThinning > thinning) {
            thin(theirThinning);
        }
        // The hashes come in the order of a table, which would pile up in a smaller one.
        if (count > slots.length / 2) {
            grow(4 * Integer.highestOneBit(count - 1));
        }
        Bytes hashes = input.view((long) count * Integer.BYTES);
        for (int position = hashes.from(); position < hashes.to(); position += Integer.BYTES) {
            add(LittleEndian.getInt(hashes.array(), position));
        }
    }

    void write(BinaryOutput output) {
        output.write(thinning, 1);
        output.writeVariable(size);
        if (hasZero) {
            output.write(0, Integer.BYTES);
        }
        for (int hash : slots) {
            if (hash != 0) {
                output.write(hash, Integer.BYTES);
            }
        }
    }

    long byteSize() {
        return (long) Integer.BYTES * slots.length;
    }

    private boolean isKept(int hash) {
        return (hash & ((1 << thinning) - 1)) == 0;
    }

    private boolean insert(int hash) {
        if (hash == 0) {
            size += hasZero ? 0 : 1;
            hasZero = true;
            return true;
        }
        int[] table = slots;
        int mask = table.length - 1;
        int slot = (hash >>> BITS_FOR_THINNING) & mask;
        for (int found = table[slot]; found != 0; found = table[slot]) {
            if (found == hash) {
                return false;
            }
            slot = (slot + 1) & mask;
        }
        table[slot] = hash;
        size++;
        return true;
    }

    private void makeRoom() {
        if (size <= MOST_HASHES) {
            grow(2 * slots.length);
        }
        while (size > MOST_HASHES) {
            thin(thinning + 1);
        }
    }

    private void grow(int length) {
        int oldLength = slots.length;
        slots = Arrays.copyOf(slots, length);
        for (int slot = 0; slot < oldLength || slots[slot] != 0; slot++) {
            settle(slot);
        }
    }

    private void thin(int bits) {
        thinning = bits;
        for (int slot = 0; slot < slots.length; slot++) {
            settle(slot);
        }
        for (int slot = 0; slot < slots.length && slots[slot] != 0; slot++) {
            settle(slot);
        }
    }

    /** Moves the hash in a slot to the first free place for it, or drops it if it is no longer kept. */
    private void settle(int slot) {
        int hash = slots[slot];
        if (hash != 0) {
            slots[slot] = 0;
            size--;
            if (isKept(hash)) {
                insert(hash);
            }
        }
    }
}
