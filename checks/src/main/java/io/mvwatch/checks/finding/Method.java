package io.mvwatch.checks.finding;

/** Where the expected rows were computed. */
public enum Method implements Labelled {
    REPLAY,
    SERVER,
    NONE
}
