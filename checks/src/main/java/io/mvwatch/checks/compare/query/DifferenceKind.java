package io.mvwatch.checks.compare.query;

import java.util.Set;

/** How one key differs. Whether that is a fault depends on which side may have forgotten rows. */
public enum DifferenceKind {
    /** The target lacks the key, or shows less for it. */
    LACKS,
    /** Only the target has the key, or it shows more. */
    EXCEEDS,
    /** Both have as much, with other values. */
    VALUES,
    /** The target keeps a row that a view wrote, but apparently not the one that was written last. */
    STALE,
    /** The target's TTL can have removed something of this very key. */
    EXPIRED;

    public static final Set<DifferenceKind> ALL = Set.of(values());

    /** In SQL a key that agrees is 0. */
    int number() {
        return ordinal() + 1;
    }
}
