package io.mvwatch.engine.error;

/** Input or work past one of the engine's stated limits; the message names the limit. */
public final class LimitException extends EngineException {
    private static final long serialVersionUID = 1L;

    public LimitException(String message) {
        super(message, null);
    }
}
