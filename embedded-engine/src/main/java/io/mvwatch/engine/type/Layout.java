package io.mvwatch.engine.type;

/** How the values of a type are held; each has one column class. */
public enum Layout {
    /**
     * Integers up to 64 bits (UInt64 as its bits), days, seconds, DateTime64 ticks, unscaled decimals
     * up to 18 digits, enum values, IPv4, intervals and Nothing.
     */
    LONG,
    /** Float64, and Float32 widened. */
    DOUBLE,
    /** String, FixedString, and UUID and IPv6 as 16 bytes in the order in which they are printed. */
    BYTES,
    /** Integers of 128 and 256 bits, and unscaled decimals over 18 digits. */
    WIDE,
    NULLABLE,
    /** Arrays, and maps as arrays of key-value tuples. */
    ARRAY,
    TUPLE,
    STATE,
    /** JSON, Dynamic and Variant, one boxed value a row. */
    OBJECT
}
