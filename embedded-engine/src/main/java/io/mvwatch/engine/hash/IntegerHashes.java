package io.mvwatch.engine.hash;

import com.google.common.primitives.Longs;
import java.util.zip.CRC32C;

/** ClickHouse's hashes of one 64-bit number. */
public final class IntegerHashes {
    private IntegerHashes() {}

    /** The hash of ClickHouse's own tables: the last step of MurmurHash3. */
    public static long mix64(long value) {
        long mixed = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
        mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return mixed ^ (mixed >>> 33);
    }

    /** Thomas Wang's hash from 64 bits to 32. */
    public static long mix32(long value) {
        long key = ~value + (value << 18);
        key = (key ^ Long.rotateRight(key, 31)) * 21;
        key ^= Long.rotateRight(key, 11);
        key += key << 6;
        return Integer.toUnsignedLong((int) (key ^ Long.rotateRight(key, 22)));
    }

    /** The SQL function intHash64. */
    public static long salted64(long value) {
        return mix64(value ^ 0x4CF2D2BAAE6DA887L);
    }

    /** The SQL function intHash32. */
    public static long salted32(long value) {
        return mix32(value ^ 0x75D9543DE018BF45L);
    }

    /** What the processor's CRC32 instruction gives, which does not invert its result. */
    public static long crc(long value) {
        CRC32C checksum = new CRC32C();
        checksum.update(Longs.toByteArray(Long.reverseBytes(value)));
        return checksum.getValue() ^ 0xFFFF_FFFFL;
    }
}
