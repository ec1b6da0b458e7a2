package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Bytes;

/** The zero bytes that fill a FixedString. */
public final class Padding {
    private Padding() {}

    public static Bytes strip(Bytes padded) {
        int length = padded.length();
        while (length > 0 && padded.at(length - 1) == 0) {
            length--;
        }
        return padded.slice(0, length);
    }
}
