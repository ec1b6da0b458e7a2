package io.mvwatch.checks.finding;

/** What makes a view write. */
public enum ViewKind implements Labelled {
    INCREMENTAL,
    REFRESHABLE,
    QUEUE
}
