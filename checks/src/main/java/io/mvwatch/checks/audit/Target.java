package io.mvwatch.checks.audit;

import io.mvwatch.engine.sql.TableName;

/** The unit of a data audit: one table on one node, with all the views that write it. */
public record Target(String node, String database, String name) {
    public TableName table() {
        return new TableName(database, name);
    }

    /** Stays the same across rounds and restarts. */
    public String id() {
        return node + "/" + table().sql();
    }
}
