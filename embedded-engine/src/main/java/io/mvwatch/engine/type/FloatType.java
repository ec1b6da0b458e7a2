package io.mvwatch.engine.type;

/** The floating-point types. */
public enum FloatType implements DataType {
    FLOAT32,
    FLOAT64;

    public int bits() {
        return this == FLOAT32 ? Float.SIZE : Double.SIZE;
    }

    /** The nearest value that this type can hold. */
    public double round(double value) {
        return this == FLOAT32 ? (float) value : value;
    }

    @Override
    public Layout layout() {
        return Layout.DOUBLE;
    }

    @Override
    public String toString() {
        return "Float" + bits();
    }
}
