package io.mvwatch.engine.hash;

import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.column.Bytes;

/** CityHash64 in version 1.0.2, at which ClickHouse stays; libraries have the later 1.1. */
public final class CityHash {
    private static final long K0 = 0xc3a5c85c97cb3127L;
    private static final long K1 = 0xb492b66fbe98f273L;
    private static final long K2 = 0x9ae16a3b2f90404fL;
    private static final long K3 = 0xc949d7c7509e6557L;
    private static final long PAIR_MULTIPLIER = 0x9ddfea08eb382d69L;

    private record Pair(long first, long second) {}

    private CityHash() {}

    public static long of(Bytes bytes) {
        if (bytes.length() <= 16) {
            return upTo16(bytes);
        } else if (bytes.length() <= 32) {
            return upTo32(bytes);
        }
        return bytes.length() <= 64 ? upTo64(bytes) : longer(bytes);
    }

    /** One hash of two. */
    public static long combine(long low, long high) {
        long a = shiftMix((low ^ high) * PAIR_MULTIPLIER);
        return shiftMix((high ^ a) * PAIR_MULTIPLIER) * PAIR_MULTIPLIER;
    }

    private static long upTo16(Bytes bytes) {
        int length = bytes.length();
        if (length > 8) {
            long last = word(bytes, length - 8);
            return combine(word(bytes, 0), Long.rotateRight(last + length, length)) ^ last;
        } else if (length >= 4) {
            return combine(
                    length + (LittleEndian.get(bytes.array(), bytes.from(), 4) << 3),
                    LittleEndian.get(bytes.array(), bytes.to() - 4, 4));
        } else if (length > 0) {
            int y = bytes.at(0) + (bytes.at(length >> 1) << 8);
            int z = length + (bytes.at(length - 1) << 2);
            return shiftMix((y * K2) ^ (z * K3)) * K2;
        }
        return K2;
    }

    private static long upTo32(Bytes bytes) {
        int length = bytes.length();
        long a = word(bytes, 0) * K1;
        long b = word(bytes, 8);
        long c = word(bytes, length - 8) * K2;
        long d = word(bytes, length - 16) * K0;
        return combine(
                Long.rotateRight(a - b, 43) + Long.rotateRight(c, 30) + d,
                a + Long.rotateRight(b ^ K3, 20) - c + length);
    }

    private static long upTo64(Bytes bytes) {
        int length = bytes.length();
        Pair v = half(bytes, 0, word(bytes, 0) + (length + word(bytes, length - 16)) * K0);
        Pair w = half(bytes, length - 32, word(bytes, 16) + word(bytes, length - 32));
        long mixed = shiftMix((v.first() + w.second()) * K2 + (w.first() + v.second()) * K0);
        return shiftMix(mixed * K0 + v.second()) * K2;
    }

    private static Pair half(Bytes bytes, int start, long seed) {
        long last = word(bytes, start + 24);
        long middle = seed + word(bytes, start + 8);
        long sum = middle + word(bytes, start + 16);
        return new Pair(
                sum + last,
                Long.rotateRight(seed + last, 52)
                        + Long.rotateRight(sum, 31)
                        + Long.rotateRight(seed, 37)
                        + Long.rotateRight(middle, 7));
    }

    private static long longer(Bytes bytes) {
        int length = bytes.length();
        long y = word(bytes, length - 16) ^ K1;
        Pair v = weak(bytes, length - 64, length, y);
        Pair w = weak(bytes, length - 32, length * K1, K0);
        long z = (word(bytes, length - 56) ^ K0) + shiftMix(v.second()) * K1;
        long x = Long.rotateRight(z + word(bytes, 0), 39) * K1;
        y = Long.rotateRight(y, 33) * K1;
        for (int start = 0; start + 64 < length; start += 64) {
            long nextZ = (Long.rotateRight(x + y + v.first() + word(bytes, start + 16), 37) * K1) ^ w.second();
            y = (Long.rotateRight(y + v.second() + word(bytes, start + 48), 42) * K1) ^ v.first();
            x = Long.rotateRight(z ^ w.first(), 33);
            z = nextZ;
            v = weak(bytes, start, v.second() * K1, z + w.first());
            w = weak(bytes, start + 32, x + w.second(), y);
        }
        return combine(combine(v.first(), w.first()) + shiftMix(y) * K1 + z, combine(v.second(), w.second()) + x);
    }

    private static Pair weak(Bytes bytes, int start, long firstSeed, long secondSeed) {
        long last = word(bytes, start + 24);
        long first = firstSeed + word(bytes, start);
        long sum = first + word(bytes, start + 8) + word(bytes, start + 16);
        return new Pair(
                sum + last, Long.rotateRight(secondSeed + first + last, 21) + Long.rotateRight(sum, 44) + first);
    }

    private static long word(Bytes bytes, int position) {
        return LittleEndian.getLong(bytes.array(), bytes.from() + position);
    }

    private static long shiftMix(long value) {
        return value ^ (value >>> 47);
    }
}
