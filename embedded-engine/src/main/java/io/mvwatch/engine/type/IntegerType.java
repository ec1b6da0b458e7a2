package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.math.BigInteger;

/** The integer types. Bool is a UInt8 that prints as true or false. */
public enum IntegerType implements DataType {
    UINT8(8, false),
    UINT16(16, false),
    UINT32(32, false),
    UINT64(64, false),
    UINT128(128, false),
    UINT256(256, false),
    INT8(8, true),
    INT16(16, true),
    INT32(32, true),
    INT64(64, true),
    INT128(128, true),
    INT256(256, true),
    BOOL(8, false);

    private final int bits;
    private final boolean signed;

    IntegerType(int bits, boolean signed) {
        this.bits = bits;
        this.signed = signed;
    }

    /** The narrowest type of at least this many bits. */
    public static IntegerType of(int bits, boolean signed) {
        for (IntegerType type : values()) {
            if (type.signed == signed && type.bits >= bits) {
                return type;
            }
        }
        throw new ExecutionException("There is no integer type of " + bits + " bits");
    }

    public int bits() {
        return bits;
    }

    public boolean signed() {
        return signed;
    }

    public BigInteger minimum() {
        return signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    }

    public BigInteger maximum() {
        return BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits).subtract(BigInteger.ONE);
    }

    /** The low bits of a value, as overflow leaves them. For types of at most 64 bits. */
    public long wrap(long value) {
        int unused = Long.SIZE - bits;
        return signed ? (value << unused) >> unused : (value << unused) >>> unused;
    }

    /** The low bits of a value, as overflow leaves them. */
    public BigInteger wrap(BigInteger value) {
        if (signed ? value.bitLength() < bits : value.signum() >= 0 && value.bitLength() <= bits) {
            return value;
        }
        BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
        BigInteger low = value.mod(modulus);
        return signed && low.testBit(bits - 1) ? low.subtract(modulus) : low;
    }

    @Override
    public Layout layout() {
        return bits <= Long.SIZE ? Layout.LONG : Layout.WIDE;
    }

    @Override
    public String toString() {
        return this == BOOL ? "Bool" : (signed ? "Int" : "UInt") + bits;
    }
}
