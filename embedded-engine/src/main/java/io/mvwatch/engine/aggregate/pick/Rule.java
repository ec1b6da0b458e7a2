package io.mvwatch.engine.aggregate.pick;

/** Which value of a group is kept. Of equal values it is the first. */
enum Rule {
    LEAST,
    GREATEST,
    FIRST,
    LAST;

    /** Whether a new value replaces the kept one, given how it compares with it. */
    boolean replaces(int comparison) {
        return this == LEAST ? comparison < 0 : this == GREATEST ? comparison > 0 : this == LAST;
    }

    boolean compares() {
        return this == LEAST || this == GREATEST;
    }
}
