package io.mvwatch.checks.catalog;

import io.mvwatch.engine.sql.TableName;

/** Finds the names and types of views' outputs, without reading rows. */
@FunctionalInterface
public interface Describer {
    Description describe(MaterializedView view, Lineage lineage);

    /** Whether a table that the schema lacks really does not exist. A missing grant hides tables without an error. */
    default boolean confirmsAbsence(TableName table) {
        return true;
    }
}
