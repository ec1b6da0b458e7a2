package io.mvwatch.repair.plan;

/** Which stored rows the user lets a repair replace. */
public enum Trust {
    NONE,
    /** Those of keys that lack rows, where no added row can complete them. */
    SHORT_KEYS,
    ALL
}
