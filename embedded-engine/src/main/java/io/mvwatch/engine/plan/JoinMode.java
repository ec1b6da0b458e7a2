package io.mvwatch.engine.plan;

/** Which rows a join gives. */
public enum JoinMode {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** The first pair of each key. */
    ANY_INNER,
    /** Every left row, with its first match if it has one. */
    ANY_LEFT,
    /** The left rows that have a match, each with its first. */
    SEMI_LEFT,
    /** The left rows that have no match. */
    ANTI_LEFT;

    public boolean keepsUnmatchedLeft() {
        return this == LEFT || this == FULL || this == ANY_LEFT || this == ANTI_LEFT;
    }

    public boolean keepsUnmatchedRight() {
        return this == RIGHT || this == FULL;
    }

    public boolean takesFirstMatchOnly() {
        return this == ANY_INNER || this == ANY_LEFT || this == SEMI_LEFT;
    }
}
