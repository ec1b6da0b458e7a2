package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.ComparisonMode;

/** The start of history, up to {@code end}, in which one side may rightly lack rows. */
public record RetentionRange(long end, ComparisonMode mode, String why) {
    static RetentionRange everywhere(ComparisonMode mode, String why) {
        return new RetentionRange(Long.MAX_VALUE, mode, why);
    }

    public boolean isEverywhere() {
        return end == Long.MAX_VALUE;
    }
}
