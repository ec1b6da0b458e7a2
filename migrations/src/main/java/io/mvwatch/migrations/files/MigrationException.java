package io.mvwatch.migrations.files;

/** The files or the options cannot be used; the message says why and what to do. */
public final class MigrationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MigrationException(String message) {
        super(message);
    }
}
