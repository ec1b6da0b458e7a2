package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;

/** A value or NULL. */
public record NullableType(DataType inner) implements DataType {
    public NullableType {
        if (!inner.canBeNullable()) {
            throw new ExecutionException("The type " + inner + " cannot be inside Nullable");
        }
    }

    @Override
    public Layout layout() {
        return Layout.NULLABLE;
    }

    @Override
    public DataType plain() {
        return new NullableType(inner.plain());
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
    public String toString() {
        return "Nullable(" + inner + ")";
    }
}
