package io.mvwatch.repair.run;

/** Ends a repair that cannot go on, with a sentence that says why. */
public final class RepairStopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RepairStopped(String sentence) {
        super(sentence);
    }
}
