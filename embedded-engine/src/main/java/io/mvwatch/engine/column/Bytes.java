package io.mvwatch.engine.column;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A read-only range of a byte array: a ClickHouse string, which need not be UTF-8. */
public final class Bytes implements Comparable<Bytes> {
    public static final Bytes EMPTY = of(new byte[0]);

    private final byte[] array;
    private final int from;
    private final int to;

    public Bytes(byte[] array, int from, int to) {
        this.array = array;
        this.from = from;
        this.to = to;
    }

    public static Bytes of(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    public static Bytes of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    public byte[] array() {
        return array;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public int length() {
        return to - from;
    }

    /** The byte at a position counted from the start of this range, 0 to 255. */
    public int at(int position) {
        return array[from + position] & 0xFF;
    }

    /** A part of this range; both positions count from its start. */
    public Bytes slice(int start, int end) {
        return new Bytes(array, from + start, from + end);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, from, to);
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, from, to, other.array, other.from, other.to);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Bytes other && Arrays.equals(array, from, to, other.array, other.from, other.to);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(Hashing.bytes(array, from, to));
    }

    /** The bytes read as UTF-8. */
    @Override
    public String toString() {
        return new String(array, from, to - from, StandardCharsets.UTF_8);
    }
}
