package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;

/** A string of exactly {@code length} bytes, padded with zero bytes. */
public record FixedStringType(int length) implements DataType {
    private static final int MAXIMUM_LENGTH = 0xFF_FFFF;

    public FixedStringType {
        if (length < 1 || length > MAXIMUM_LENGTH) {
            throw new ExecutionException("The length of a FixedString is 1 to " + MAXIMUM_LENGTH + ", not " + length);
        }
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public String toString() {
        return "FixedString(" + length + ")";
    }
}
