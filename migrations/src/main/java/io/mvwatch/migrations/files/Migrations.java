package io.mvwatch.migrations.files;

import java.util.List;

/**
 * The migrations to check, and what comes before them.
 *
 * @param older the statements that have run already
 * @param hasHistory whether the tables hold rows when the new migrations begin
 * @param database the one in which unqualified names lie at the start
 */
public record Migrations(List<Step> older, List<Migration> added, boolean hasHistory, String database) {
    /** The statements of the new migrations. */
    public List<Step> steps() {
        return added.stream().flatMap(migration -> migration.steps().stream()).toList();
    }

    /** With a server's schema in place of the older files. */
    public Migrations after(List<Step> schema) {
        return new Migrations(schema, added, true, database);
    }
}
