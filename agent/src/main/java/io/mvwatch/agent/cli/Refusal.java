package io.mvwatch.agent.cli;

/** Ends a command with one sentence that names the cause and the fix. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String sentence) {
        super(sentence);
    }
}
