package io.mvwatch.engine.type;

/** A ClickHouse data type. {@code toString()} is its name exactly as ClickHouse prints it. */
public sealed interface DataType
        permits IntegerType,
                FloatType,
                DecimalType,
                PlainType,
                FixedStringType,
                DateTimeType,
                DateTime64Type,
                EnumType,
                IntervalType,
                NullableType,
                LowCardinalityType,
                ArrayType,
                TupleType,
                MapType,
                AggregateFunctionType,
                SimpleAggregateFunctionType,
                JsonType,
                DynamicType,
                VariantType {

    /** The kind of column that holds values of this type. */
    Layout layout();

    /** This type without LowCardinality and SimpleAggregateFunction, at any depth. */
    default DataType plain() {
        return this;
    }

    /** This type without its outer Nullable, LowCardinality and SimpleAggregateFunction. */
    default DataType unwrapped() {
        return this;
    }

    /** Whether a value may be NULL, also behind LowCardinality or SimpleAggregateFunction. */
    default boolean isNullable() {
        return layout() == Layout.NULLABLE;
    }

    /** Whether Nullable may wrap this type. */
    default boolean canBeNullable() {
        return true;
    }

    /** The nullable form of this type; the type itself if it is nullable or cannot be. */
    default DataType nullable() {
        return canBeNullable() ? new NullableType(this) : this;
    }

    /** Int8 to UInt256, and Bool. */
    default boolean isInteger() {
        return this instanceof IntegerType;
    }

    /** An integer of at most 64 bits. */
    default boolean isNativeInteger() {
        return isInteger() && layout() == Layout.LONG;
    }

    default boolean isFloat() {
        return this instanceof FloatType;
    }

    /** An integer, a float or a decimal. */
    default boolean isNumber() {
        return isInteger() || isFloat() || this instanceof DecimalType;
    }

    /** String or FixedString. */
    default boolean isString() {
        return this == Types.STRING || this instanceof FixedStringType;
    }

    /** Date or Date32. */
    default boolean isDate() {
        return this == Types.DATE || this == Types.DATE32;
    }

    /** DateTime or DateTime64. */
    default boolean isDateTime() {
        return this instanceof DateTimeType || this instanceof DateTime64Type;
    }

    /** Dynamic or Variant, whose values have their own types and may be NULL without being Nullable. */
    default boolean isDynamicOrVariant() {
        return this instanceof DynamicType || this instanceof VariantType;
    }
}
