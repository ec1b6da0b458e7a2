package io.mvwatch.checks.finding;

/** The verdict on a view, worst first. {@link StatusPolicy} decides it. */
public enum Status implements Labelled {
    FAILING,
    AT_RISK,
    UNVERIFIED,
    HEALTHY
}
