package io.mvwatch.engine.sql;

import java.math.BigInteger;

/** A constant. A minus sign directly before a number is part of it. */
public sealed interface Literal extends Expression {
    Literal NULL = new Null();

    static Literal of(long value) {
        return new Whole(BigInteger.valueOf(value));
    }

    static Literal of(String value) {
        return new Text(value);
    }

    /** NULL. */
    record Null() implements Literal {}

    /** {@code true} or {@code false}. */
    record Bool(boolean value) implements Literal {}

    /** An integer that fits UInt64 or Int64; ClickHouse reads larger ones as floats. */
    record Whole(BigInteger value) implements Literal {}

    /** A Float64, {@code inf} and {@code nan} included. */
    record Real(double value) implements Literal {}

    /**
     * A string. ClickHouse's strings are bytes: an escaped byte that is not part of valid UTF-8 is
     * held as a lone surrogate, so take the content from {@link #bytes()}.
     */
    record Text(String value) implements Literal {
        public static Text ofBytes(byte[] bytes) {
            return new Text(RawBytes.decode(bytes));
        }

        public byte[] bytes() {
            return RawBytes.encode(value);
        }
    }
}
