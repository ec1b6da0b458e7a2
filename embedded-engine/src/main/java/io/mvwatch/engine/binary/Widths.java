package io.mvwatch.engine.binary;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.PlainType;
import io.mvwatch.engine.type.Types;

/** How ClickHouse holds the types whose values are all of one size. */
public final class Widths {
    private Widths() {}

    /** The bytes of one value, or 0 if the type's values have parts or differ in size. */
    public static int of(DataType type) {
        if (type instanceof IntegerType integer) {
            return integer.bits() / Byte.SIZE;
        } else if (type instanceof FloatType floating) {
            return floating.bits() / Byte.SIZE;
        } else if (type instanceof DecimalType decimal) {
            return decimal.bits() / Byte.SIZE;
        } else if (type instanceof EnumType members) {
            return members.bits() / Byte.SIZE;
        } else if (type instanceof FixedStringType fixed) {
            return fixed.length();
        } else if (type instanceof PlainType plain) {
            return switch (plain) {
                case STRING -> 0;
                case NOTHING -> 1;
                case DATE -> Short.BYTES;
                case DATE32, IPV4 -> Integer.BYTES;
                case UUID, IPV6 -> 2 * Long.BYTES;
            };
        } else if (type instanceof DateTimeType) {
            return Integer.BYTES;
        }
        return type instanceof DateTime64Type || type instanceof IntervalType ? Long.BYTES : 0;
    }

    /** Whether the highest bit of a stored integer is its sign. */
    public static boolean isSigned(DataType type) {
        return type instanceof IntegerType integer
                ? integer.signed()
                : type != Types.DATE && type != Types.IPV4 && !(type instanceof DateTimeType);
    }
}
