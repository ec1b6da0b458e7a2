package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.util.List;

/** Key-value pairs in the order in which they were written; keys may repeat. */
public record MapType(DataType key, DataType value) implements DataType {
    public MapType {
        if (key.isNullable()) {
            throw new ExecutionException("The key of a Map cannot be " + key);
        }
    }

    /** The array type that has the same columns. */
    public ArrayType entries() {
        return new ArrayType(new TupleType(List.of(key, value), List.of("keys", "values")));
    }

    @Override
    public Layout layout() {
        return Layout.ARRAY;
    }

    @Override
    public DataType plain() {
        return new MapType(key.plain(), value.plain());
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public String toString() {
        return "Map(" + key + ", " + value + ")";
    }
}
