package io.mvwatch.sandbox;

/** The sandbox could not be installed, started or reached. The message is one sentence for the user. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SandboxException(String message) {
        super(message);
    }

    SandboxException(String message, Throwable cause) {
        super(message, cause);
    }

    static SandboxException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new SandboxException("Interrupted while waiting for ClickHouse.", cause);
    }
}
