package io.mvwatch.engine.function.encoding;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.Locale;
import org.apache.commons.codec.digest.HmacUtils;

/** Hashes that take a key or a number of buckets beside their input. */
public final class KeyedHashFunctions {
    private static final long JUMP_MULTIPLIER = 2862933555777941757L;

    private KeyedHashFunctions() {}

    public static void declare(Family family) {
        family.add("HMAC", KeyedHashFunctions::hmac).with(Trait.CASE_INSENSITIVE);
        family.add("jumpConsistentHash", call -> {
            call.requireCount(2);
            if (!(call.type(0) instanceof IntegerType key)
                    || !key.isNativeInteger()
                    || key.signed()
                    || call.constantLong(1) < 1
                    || call.constantLong(1) > Integer.MAX_VALUE) {
                throw call.unsupported();
            }
            long buckets = call.constantLong(1);
            return Kernels.longToLong(Types.INT32, value -> jump(value, buckets));
        });
    }

    /** The algorithm of Lamping and Veach. Guava's variant differs for one key in 2^31. */
    private static long jump(long seed, long buckets) {
        long key = seed;
        long bucket = -1;
        for (long next = 0;
                next < buckets;
                next = (long) ((double) (bucket + 1) * (0x1p31 / (double) ((key >>> 33) + 1)))) {
            bucket = next;
            key = key * JUMP_MULTIPLIER + 1;
        }
        return bucket;
    }

    private static Bound hmac(Call call) {
        Texts.require(call, "sss");
        String digest = Texts.constant(call, 0).toString().toUpperCase(Locale.ROOT);
        if (!digest.matches("MD5|SHA(1|224|256|384|512)")) {
            throw new UnsupportedException("HMAC with the digest " + digest);
        }
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            Bytes key = Texts.bytes(arguments, 2, row);
            // A key is padded with zero bytes, and Java takes no empty one.
            HmacUtils mac = new HmacUtils("Hmac" + digest, key.length() == 0 ? new byte[1] : key.toArray());
            output.write(Bytes.of(mac.hmac(Texts.bytes(arguments, 1, row).toArray())));
        });
    }
}
