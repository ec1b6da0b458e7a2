package io.mvwatch.engine.type;

/** Any number of values of one type. */
public record ArrayType(DataType element) implements DataType {
    @Override
    public Layout layout() {
        return Layout.ARRAY;
    }

    @Override
    public DataType plain() {
        return new ArrayType(element.plain());
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public String toString() {
        return "Array(" + element + ")";
    }
}
