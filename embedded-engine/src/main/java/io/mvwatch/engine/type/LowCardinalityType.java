package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;

/** A storage hint: the values and their columns are those of the inner type. */
public record LowCardinalityType(DataType inner) implements DataType {
    public LowCardinalityType {
        if (!canHold(inner)) {
            throw new ExecutionException("The type " + inner + " cannot be inside LowCardinality");
        }
    }

    /** Whether LowCardinality may wrap a type. */
    public static boolean canHold(DataType type) {
        DataType value = type instanceof NullableType nullable ? nullable.inner() : type;
        return value.isInteger()
                || value.isFloat()
                || value instanceof FixedStringType
                || value instanceof DateTimeType
                || value instanceof IntervalType
                || (value instanceof PlainType && value != PlainType.NOTHING);
    }

    @Override
    public Layout layout() {
        return inner.layout();
    }

    @Override
    public DataType plain() {
        return inner.plain();
    }

    @Override
    public DataType unwrapped() {
        return inner.unwrapped();
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public DataType nullable() {
        return new LowCardinalityType(inner.nullable());
    }

    @Override
    public String toString() {
        return "LowCardinality(" + inner + ")";
    }
}
