package io.mvwatch.engine.error;

/** Something that ClickHouse may well run, but this engine does not. */
public final class UnsupportedException extends EngineException {
    private static final long serialVersionUID = 1L;

    private final String feature;

    /** {@code feature} is a noun phrase, such as "function dictGet". */
    public UnsupportedException(String feature) {
        super("The reference engine does not support " + feature, null);
        this.feature = feature;
    }

    public String feature() {
        return feature;
    }
}
