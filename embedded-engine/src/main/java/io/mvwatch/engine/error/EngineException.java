package io.mvwatch.engine.error;

import org.jspecify.annotations.Nullable;

/** Any reason for which the engine does not give a result. */
public abstract sealed class EngineException extends RuntimeException
        permits SyntaxException, UnsupportedException, ExecutionException, LimitException {
    private static final long serialVersionUID = 1L;

    EngineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
