package io.mvwatch.checks.finding;

import java.util.Set;

/**
 * A flaw in a view's definition, with what it would do to the data. If the comparison finds that damage, the audit
 * reports the flaw as critical, with the differences as evidence, instead of a second finding.
 *
 * @param columns for {@link Damage#COLUMNS}, the target columns that the flaw spoils
 */
public record DefinitionIssue(Finding finding, Damage damage, Set<String> columns) {
    public enum Damage {
        /** Explains no difference in the data. */
        NONE,
        /** Wrong values in the named columns. */
        COLUMNS,
        /** Rows that never arrive. */
        MISSING_ROWS,
        /** Rows counted too often. */
        SURPLUS_ROWS,
        /** Any difference at all. */
        ANY
    }

    public static DefinitionIssue of(Finding finding, Damage damage) {
        return new DefinitionIssue(finding, damage, Set.of());
    }

    public static DefinitionIssue ofColumns(Finding finding, Set<String> columns) {
        return new DefinitionIssue(finding, Damage.COLUMNS, Set.copyOf(columns));
    }
}
