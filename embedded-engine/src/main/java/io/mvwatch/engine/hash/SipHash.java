package io.mvwatch.engine.hash;

import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.column.Bytes;

/** SipHash-2-4 with a key of zeros. ClickHouse's 128 bits are the two halves that the standard folds into 64. */
public final class SipHash {
    private long v0 = 0x736f6d6570736575L;
    private long v1 = 0x646f72616e646f6dL;
    private long v2 = 0x6c7967656e657261L;
    private long v3 = 0x7465646279746573L;

    public SipHash(Bytes bytes) {
        int position = bytes.from();
        for (; position + Long.BYTES <= bytes.to(); position += Long.BYTES) {
            absorb(LittleEndian.getLong(bytes.array(), position));
        }
        absorb(LittleEndian.get(bytes.array(), position, bytes.to() - position) | ((long) bytes.length() << 56));
        v2 ^= 0xFF;
        mix(4);
    }

    public long low() {
        return v0 ^ v1;
    }

    public long high() {
        return v2 ^ v3;
    }

    public long folded() {
        return low() ^ high();
    }

    private void absorb(long word) {
        v3 ^= word;
        mix(2);
        v0 ^= word;
    }

    private void mix(int rounds) {
        for (int round = 0; round < rounds; round++) {
            v0 += v1;
            v1 = Long.rotateLeft(v1, 13) ^ v0;
            v2 += v3;
            v3 = Long.rotateLeft(v3, 16) ^ v2;
            v0 = Long.rotateLeft(v0, 32) + v3;
            v3 = Long.rotateLeft(v3, 21) ^ v0;
            v2 += v1;
            v1 = Long.rotateLeft(v1, 17) ^ v2;
            v2 = Long.rotateLeft(v2, 32);
        }
    }
}
