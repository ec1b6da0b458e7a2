package io.mvwatch.checks.compare.run;

import io.mvwatch.checks.finding.Labelled;

/** Where expected rows may be computed. */
public enum MethodChoice implements Labelled {
    /** Replay a sample; use the server for all history, and for what the reference engine does not support. */
    AUTO,
    REPLAY,
    SERVER
}
