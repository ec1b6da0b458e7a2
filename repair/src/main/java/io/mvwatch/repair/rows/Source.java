package io.mvwatch.repair.rows;

/** How much the expected side is known to hold. */
public enum Source {
    /** It may have lost or changed rows, so only figures that grow with every row can be set against the target's. */
    INCOMPLETE,
    COMPLETE,
    /** It is a table that holds the target's rows and further ones, so every difference is rows that the target lacks. */
    SUPERSET
}
