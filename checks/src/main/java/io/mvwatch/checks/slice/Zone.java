package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Trust;

/** The start of history, up to {@code end}, in which one side may rightly lack rows. */
public record Zone(long end, Trust trust, String why) {
    static Zone everywhere(Trust trust, String why) {
        return new Zone(Long.MAX_VALUE, trust, why);
    }

    public boolean isEverywhere() {
        return end == Long.MAX_VALUE;
    }
}
