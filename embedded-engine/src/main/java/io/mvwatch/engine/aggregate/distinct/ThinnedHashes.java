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
 * What it ends up with does not depend on the order of the hashes, so they are appended and repeats are removed in bulk.
 */
final class ThinnedHashes {
    private static final int MOST_HASHES = 1 << 16;
    private static final int CAPACITY_WITH_REPEATS = 1 << 12;
    private static final double HASH_RANGE = 0x1p32;

    private final RepeatRemover remover;
    private int[] hashes = new int[4];
    private int size;
    private int distinctSize;
    private int thinningMask;

    ThinnedHashes(RepeatRemover remover) {
        this.remover = remover;
    }

    void add(int hash) {
        if (size == hashes.length) {
            makeRoom();
        }
        hashes[size] = hash;
        size += (hash & thinningMask) == 0 ? 1 : 0;
    }

    void addAll(int[] more, int from, int to) {
        int count = Math.min(to - from, MOST_HASHES);
        reserve(count);
        int copied = thinningMask == 0 ? count : 0;
        System.arraycopy(more, from, hashes, size, copied);
        size += copied;
        for (int index = from + copied; index < to; index++) {
            add(more[index]);
        }
    }

    long estimate() {
        compact();
        if (thinningMask == 0) {
            return size;
        }
        // A pseudo-random remainder hides the thinning, and the logarithm makes up for collisions.
        long scaled = size * (thinningMask + 1L) + (IntegerHashes.crc(size) & thinningMask);
        if (scaled >= (long) HASH_RANGE) {
            throw new UnsupportedException("a uniq estimate of over 4 billion");
        }
        return Math.round(HASH_RANGE * (Math.log(HASH_RANGE) - Math.log(HASH_RANGE - (double) scaled)));
    }

    void merge(BinaryInput input) {
        int thinning = (int) input.readUnsigned(1);
        int count = input.readCount();
        if (thinning >= Integer.SIZE || count > MOST_HASHES) {
            throw new ExecutionException("The state of uniq is damaged");
        }
        thin(thinningMask | ((1 << thinning) - 1));
        Bytes theirs = input.view((long) count * Integer.BYTES);
        reserve(count);
        if (Integer.bitCount(thinningMask) > thinning) {
            for (int position = theirs.from(); position < theirs.to(); position += Integer.BYTES) {
                add(LittleEndian.getInt(theirs.array(), position));
            }
            return;
        }
        LittleEndian.getInts(theirs, hashes, size);
        // A state holds no hash twice.
        distinctSize = size == 0 ? count : distinctSize;
        size += count;
    }

    void write(BinaryOutput output) {
        compact();
        output.write(Integer.bitCount(thinningMask), 1);
        output.writeVariable(size);
        output.writeInts(hashes, size);
    }

    long byteSize() {
        return (long) Integer.BYTES * hashes.length;
    }

    /** Makes room for so many hashes at once, which may thin the set. */
    private void reserve(int count) {
        if (count <= hashes.length - size) {
            return;
        }
        if (size + count > CAPACITY_WITH_REPEATS) {
            compact();
        }
        if (size + count > hashes.length / 2) {
            hashes = Arrays.copyOf(hashes, Math.max(size + count, Math.min(2 * hashes.length, 4 * size)));
        }
    }

    private void makeRoom() {
        if (hashes.length >= CAPACITY_WITH_REPEATS) {
            compact();
        }
        if (size > hashes.length / 4) {
            hashes = Arrays.copyOf(
                    hashes, hashes.length < CAPACITY_WITH_REPEATS / 4 ? 4 * hashes.length : 2 * hashes.length);
        }
    }

    private void compact() {
        if (size > distinctSize) {
            size = remover.apply(hashes, size);
            while (size > MOST_HASHES) {
                thin(2 * thinningMask + 1);
            }
            distinctSize = size;
        }
    }

    private void thin(int mask) {
        if (mask != thinningMask) {
            int count = size;
            thinningMask = mask;
            size = 0;
            distinctSize = 0;
            for (int index = 0; index < count; index++) {
                add(hashes[index]);
            }
        }
    }
}
