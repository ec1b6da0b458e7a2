package io.mvwatch.agent.cli;

/** The exit codes of every command. They are part of the public contract. */
final class ExitCode {
    static final int NOTHING_FAILING = 0;
    static final int FAILING = 1;
    static final int COULD_NOT_RUN = 2;
    static final int UNSUPPORTED = 3;

    private ExitCode() {}
}
