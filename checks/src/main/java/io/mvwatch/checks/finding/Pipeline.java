package io.mvwatch.checks.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view's place in the lineage. Tables and views are named {@code database.name}, unquoted.
 *
 * @param sources the tables that feed the view
 * @param lookups the tables and dictionaries that it joins or looks values up in
 * @param waitsFor the views named by a refreshable view's DEPENDS ON
 * @param definition the view's DDL, with secrets masked
 * @param readQuery the query that reads the target correctly
 * @param dependencies every edge between the stored tables that the view reads and the one that keeps its rows
 */
public record Pipeline(
        ViewKind kind,
        List<String> sources,
        List<String> lookups,
        List<String> waitsFor,
        @Nullable String target,
        @Nullable String targetEngine,
        String definition,
        @Nullable String readQuery,
        List<Dependency> dependencies) {
    public Pipeline {
        dependencies = List.copyOf(requireNonNullElse(dependencies, List.of()));
    }
}
