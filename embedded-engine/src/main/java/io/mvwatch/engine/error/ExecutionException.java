package io.mvwatch.engine.error;

/** A statement or a value that ClickHouse would refuse too. */
public final class ExecutionException extends EngineException {
    private static final long serialVersionUID = 1L;

    public ExecutionException(String message) {
        super(message, null);
    }

    public ExecutionException(String message, Throwable cause) {
        super(message, cause);
    }
}
