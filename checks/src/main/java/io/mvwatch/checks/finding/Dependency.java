package io.mvwatch.checks.finding;

import org.jspecify.annotations.Nullable;

/** One edge of the lineage: rows, or a signal to refresh, flow {@code from} one table or view {@code to} another. */
public record Dependency(Table from, Table to, Kind kind) {
    /** A table, view or dictionary. {@code engine} is absent if it does not exist or is hidden. */
    public record Table(
            String database, String name, @Nullable String engine) {}

    public enum Kind implements Labelled {
        /** From the table that a materialized view reads first. */
        SOURCE,
        /** From a table or dictionary that it joins, tests with IN or looks values up in. */
        LOOKUP,
        /** From a materialized view to its target. */
        TARGET,
        /** From a view named by DEPENDS ON. */
        WAITS_FOR,
        /** From a table whose rows a plain view, a dictionary, or a Merge, Buffer or Distributed table presents. */
        READS,
        /** From a Buffer or Distributed table to the table that stores what is inserted into it. */
        FORWARDS
    }
}
