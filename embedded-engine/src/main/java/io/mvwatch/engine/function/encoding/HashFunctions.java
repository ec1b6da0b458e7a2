package io.mvwatch.engine.function.encoding;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.hash.CityHash;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.hash.SipHash;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.Types;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import net.openhft.hashing.LongHashFunction;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MurmurHash2;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.codec.digest.XXHash32;

/** Hashes, bit for bit as ClickHouse gives them. */
public final class HashFunctions {
    private HashFunctions() {}

    public static void declare(Family family) {
        LongBinaryOperator mix32 = (first, second) -> IntegerHashes.salted32(first) ^ second;
        LongBinaryOperator mix64 = (first, second) -> IntegerHashes.salted64(first) ^ second;
        family.add("cityHash64", new ValueHash(Types.UINT64, CityHash::of, CityHash::combine, true)::bind);
        family.add(
                "farmFingerprint64",
                new ValueHash(
                        Types.UINT64,
                        bytes -> hash(Hashing.farmHashFingerprint64(), bytes).asLong(),
                        HashFunctions::combineFingerprints,
                        true)::bind);
        family.add("sipHash64", ValueHash.chaining(bytes -> new SipHash(bytes).folded())::bind);
        family.add("halfMD5", ValueHash.chaining(bytes -> Longs.fromByteArray(DigestUtils.md5(bytes.toArray())))::bind);
        family.add("xxHash32", new ValueHash(Types.UINT32, HashFunctions::xxHash32, mix32, false)::bind);
        family.add(
                "xxHash64",
                new ValueHash(
                        Types.UINT64,
                        bytes -> LongHashFunction.xx().hashBytes(bytes.array(), bytes.from(), bytes.length()),
                        CityHash::combine,
                        false)::bind);
        family.add(
                "xxh3",
                new ValueHash(
                        Types.UINT64,
                        bytes -> LongHashFunction.xx3().hashBytes(bytes.array(), bytes.from(), bytes.length()),
                        CityHash::combine,
                        false)::bind);
        family.add(
                "murmurHash2_32",
                new ValueHash(
                        Types.UINT32,
                        bytes -> Integer.toUnsignedLong(MurmurHash2.hash32(bytes.toArray(), bytes.length(), 0)),
                        mix32,
                        false)::bind);
        family.add(
                "murmurHash2_64",
                new ValueHash(
                                Types.UINT64,
                                bytes -> MurmurHash2.hash64(bytes.toArray(), bytes.length(), 0),
                                mix64,
                                false)::bind);
        family.add(
                "murmurHash3_32",
                new ValueHash(
                        Types.UINT32,
                        bytes -> hash(Hashing.murmur3_32_fixed(), bytes).padToLong(),
                        mix32,
                        false)::bind);
        family.add(
                "murmurHash3_64",
                new ValueHash(
                        Types.UINT64,
                        bytes -> {
                            long[] halves = MurmurHash3.hash128x64(bytes.array(), bytes.from(), bytes.length(), 0);
                            return halves[0] ^ halves[1];
                        },
                        mix64,
                        false)::bind);
        family.add("intHash32", call -> ofInteger(call, Types.UINT32, IntegerHashes::salted32));
        family.add("intHash64", call -> ofInteger(call, Types.UINT64, IntegerHashes::salted64));
        family.add("CRC32", call -> {
                    Texts.require(call, "s");
                    return Kernels.stringToLong(
                            Types.UINT32, bytes -> hash(Hashing.crc32(), bytes).padToLong());
                })
                .with(Trait.CASE_INSENSITIVE);
        declareDigests(family);
    }

    private static void declareDigests(Family family) {
        family.add("MD5", call -> digest(call, 16, bytes -> DigestUtils.md5(bytes.toArray())));
        family.add("SHA1", call -> digest(call, 20, bytes -> DigestUtils.sha1(bytes.toArray())));
        for (int bits : new int[] {224, 256, 384, 512}) {
            family.add(
                    "SHA" + bits,
                    call -> digest(
                            call,
                            bits / Byte.SIZE,
                            bytes -> DigestUtils.getDigest("SHA-" + bits).digest(bytes.toArray())));
        }
        family.add(
                "murmurHash3_128",
                call -> digest(
                        call, 16, bytes -> hash(Hashing.murmur3_128(), bytes).asBytes()));
        family.add(
                "sipHash128",
                call -> digest(call, 16, bytes -> {
                    SipHash hash = new SipHash(bytes);
                    return ByteBuffer.allocate(16)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(hash.low())
                            .putLong(hash.high())
                            .array();
                }));
    }

    private static HashCode hash(HashFunction function, Bytes bytes) {
        return function.hashBytes(bytes.array(), bytes.from(), bytes.length());
    }

    private static long combineFingerprints(long low, long high) {
        long multiplier = 0x9ddfea08eb382d69L;
        long mixed = (low ^ high) * multiplier;
        mixed = (high ^ mixed ^ (mixed >>> 47)) * multiplier;
        mixed = (mixed ^ (mixed >>> 44)) * multiplier;
        return (mixed ^ (mixed >>> 41)) * multiplier;
    }

    private static long xxHash32(Bytes bytes) {
        XXHash32 hash = new XXHash32();
        hash.update(bytes.array(), bytes.from(), bytes.length());
        return hash.getValue();
    }

    private static Bound ofInteger(Call call, DataType result, LongUnaryOperator hash) {
        Texts.require(call, "i");
        return Kernels.longToLong(result, hash);
    }

    private static Bound digest(Call call, int length, Function<Bytes, byte[]> digest) {
        Texts.require(call, "t");
        return Kernels.stringToString(
                new FixedStringType(length), (bytes, output) -> output.write(Bytes.of(digest.apply(bytes))));
    }
}
