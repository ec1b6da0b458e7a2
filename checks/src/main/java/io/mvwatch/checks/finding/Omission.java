package io.mvwatch.checks.finding;

/** A range, a column or a check that the audit left out, and why. */
public record Omission(Kind kind, String what, String why) {
    public enum Kind implements Labelled {
        RANGE,
        COLUMN,
        CHECK,
        /** A way of comparing, or a bound on its cost, that could not be kept to. */
        METHOD
    }
}
