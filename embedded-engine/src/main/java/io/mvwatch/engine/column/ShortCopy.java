package io.mvwatch.engine.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Copies strings. Most are so short that two words take less time than a call of {@link System#arraycopy}. */
final class ShortCopy {
    /** So many bytes from the start of the copy may be overwritten, whatever its length. */
    static final int SLACK = 2 * Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ShortCopy() {}

    static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (length <= SLACK && from <= source.length - SLACK && at <= target.length - SLACK) {
            WORDS.set(target, at, (long) WORDS.get(source, from));
            WORDS.set(target, at + Long.BYTES, (long) WORDS.get(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }
}
