package io.mvwatch.sandbox;

/** ClickHouse answered a statement with an error. */
public final class QueryRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;

    QueryRefusedException(int code, String message) {
        super(message);
        this.code = code;
    }

    /** ClickHouse's error code, such as 60 for an unknown table. */
    public int code() {
        return code;
    }
}
