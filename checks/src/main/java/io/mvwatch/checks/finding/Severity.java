package io.mvwatch.checks.finding;

/** How much a finding matters, worst first. */
public enum Severity implements Labelled {
    CRITICAL,
    WARNING,
    INFO
}
