package io.mvwatch.engine.error;

import org.jspecify.annotations.Nullable;

/** Any reason for which the engine does not give a result. */
public abstract sealed class EngineException extends RuntimeException
        permits SyntaxException, UnsupportedException, ExecutionException, LimitException {
    private static final long serialVersionUID = 1L;

    private String subject = "";
    private String place = "";

    EngineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Adds to the message where in a script or file the fault lies; the first place given stands. */
    public EngineException at(String where) {
        place = place.isEmpty() ? " (" + where + ")" : place;
        return this;
    }

    /** Begins the message with the file that it is about. */
    public EngineException in(String file) {
        subject = file + ": ";
        return this;
    }

    @Override
    public String getMessage() {
        return subject + super.getMessage() + place;
    }
}
