package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;

/** A fixed-point number, held as its digits without the point. */
public record DecimalType(int precision, int scale) implements DataType {
    public DecimalType {
        if (precision < 1 || precision > 76 || scale < 0 || scale > precision) {
            throw new ExecutionException("Decimal(" + precision + ", " + scale
                    + ") is out of bounds: the precision is 1 to 76 and the scale 0 to the precision");
        }
    }

    /** Decimal32, Decimal64, Decimal128 or Decimal256 with this scale. */
    public static DecimalType ofBits(int bits, int scale) {
        return new DecimalType(bits <= 32 ? 9 : bits <= 64 ? 18 : bits <= 128 ? 38 : 76, scale);
    }

    /** The width in which ClickHouse stores it. */
    public int bits() {
        return precision <= 9 ? 32 : precision <= 18 ? 64 : precision <= 38 ? 128 : 256;
    }

    @Override
    public Layout layout() {
        return bits() <= Long.SIZE ? Layout.LONG : Layout.WIDE;
    }

    @Override
    public String toString() {
        return "Decimal(" + precision + ", " + scale + ")";
    }
}
