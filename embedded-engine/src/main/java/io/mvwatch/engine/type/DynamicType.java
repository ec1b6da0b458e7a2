package io.mvwatch.engine.type;

/** A value of any type, or NULL. {@code maxTypes} only says how ClickHouse stores a column. */
public record DynamicType(int maxTypes) implements DataType {
    static final int DEFAULT_MAX_TYPES = 32;
    public static final DynamicType DEFAULT = new DynamicType(DEFAULT_MAX_TYPES);

    @Override
    public Layout layout() {
        return Layout.OBJECT;
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public String toString() {
        return maxTypes == DEFAULT_MAX_TYPES ? "Dynamic" : "Dynamic(max_types=" + maxTypes + ")";
    }
}
