package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The types without parameters, by one name each. */
public final class Types {
    public static final IntegerType UINT8 = IntegerType.UINT8;
    public static final IntegerType UINT16 = IntegerType.UINT16;
    public static final IntegerType UINT32 = IntegerType.UINT32;
    public static final IntegerType UINT64 = IntegerType.UINT64;
    public static final IntegerType INT8 = IntegerType.INT8;
    public static final IntegerType INT16 = IntegerType.INT16;
    public static final IntegerType INT32 = IntegerType.INT32;
    public static final IntegerType INT64 = IntegerType.INT64;
    public static final IntegerType BOOL = IntegerType.BOOL;
    public static final FloatType FLOAT32 = FloatType.FLOAT32;
    public static final FloatType FLOAT64 = FloatType.FLOAT64;
    public static final DataType STRING = PlainType.STRING;
    public static final DataType DATE = PlainType.DATE;
    public static final DataType DATE32 = PlainType.DATE32;
    public static final DataType UUID = PlainType.UUID;
    public static final DataType IPV4 = PlainType.IPV4;
    public static final DataType IPV6 = PlainType.IPV6;
    public static final DataType NOTHING = PlainType.NOTHING;

    /** DateTime in the session's time zone. */
    public static final DateTimeType DATETIME = new DateTimeType(null);

    /** The type of the literal NULL. */
    public static final DataType NULL = new NullableType(NOTHING);

    private Types() {}

    /** The time zone that a DateTime or DateTime64 names, if it names one. */
    public static @Nullable String zoneName(DataType type) {
        if (type.unwrapped() instanceof DateTimeType time) {
            return time.zone();
        }
        return type.unwrapped() instanceof DateTime64Type time ? time.zone() : null;
    }

    /** The time zone in which values of a type are read and printed. */
    public static ZoneId zoneOf(DataType type, ZoneId session) {
        String name = zoneName(type);
        return name == null ? session : zone(name);
    }

    /** The time zone of this name in the IANA database. */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw new ExecutionException("Unknown time zone '" + name + "'", unknown);
        }
    }

    /** The element type of an array, or the entry type of a map. */
    public static DataType elementOf(DataType type) {
        if (type.unwrapped() instanceof MapType map) {
            return map.entries().element();
        }
        if (type.unwrapped() instanceof ArrayType array) {
            return array.element();
        }
        throw new ExecutionException("Expected an Array or a Map, not " + type);
    }

    /** Whether a type is, or has at any depth, JSON, Dynamic or Variant. */
    public static boolean hasObjects(DataType type) {
        return has(type, part -> part.layout() == Layout.OBJECT);
    }

    /** Whether a type passes a test, or any of its elements does. */
    public static boolean has(DataType type, Predicate<DataType> test) {
        DataType value = type.unwrapped();
        if (value instanceof TupleType tuple) {
            return tuple.elements().stream().anyMatch(element -> has(element, test));
        }
        return value.layout() == Layout.ARRAY ? has(elementOf(value), test) : test.test(value);
    }
}
