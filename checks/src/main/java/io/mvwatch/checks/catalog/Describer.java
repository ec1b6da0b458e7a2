package io.mvwatch.checks.catalog;

/** Finds the names and types of views' outputs, without reading rows. */
@FunctionalInterface
public interface Describer {
    Description describe(MaterializedView view, Lineage lineage);
}
