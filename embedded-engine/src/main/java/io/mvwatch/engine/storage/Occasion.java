package io.mvwatch.engine.storage;

/** Why rows are being merged; some engines drop more rows for a reader than they do on disk. */
enum Occasion {
    /** An insert or a merge. */
    WRITE,
    /** OPTIMIZE … FINAL CLEANUP. */
    CLEANUP,
    /** SELECT … FINAL. */
    FINAL
}
