package io.mvwatch.checks.check;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Query;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A flaw in a view's definition, with what it would do to the data.
 *
 * @param columns the target columns that the flaw spoils, or leaves empty
 * @param refutation a query whose one value is 1 if the source's rows show that the flaw does no harm
 */
public record DefinitionIssue(
        Finding finding,
        Damage damage,
        Set<String> columns,
        @Nullable Query refutation) {
    public enum Damage {
        /** Explains no difference in the data. */
        NONE,
        /** Wrong values in the named columns. */
        COLUMNS,
        /** The named columns stay empty. */
        EMPTY_COLUMNS,
        /** Rows that are counted too often. */
        SURPLUS_ROWS,
        /** Rows that are counted under other keys. */
        COLLAPSED_KEYS,
        /** Rows that another table let pass, or kept out, when they were inserted. */
        FILTERED_ROWS,
        /** Any difference at all. */
        ANY
    }

    public static DefinitionIssue of(Finding finding, Damage damage) {
        return new DefinitionIssue(finding, damage, Set.of(), null);
    }

    public static DefinitionIssue ofColumns(Finding finding, Set<String> columns) {
        return new DefinitionIssue(finding, Damage.COLUMNS, Set.copyOf(columns), null);
    }

    public DefinitionIssue withFinding(Finding other) {
        return new DefinitionIssue(other, damage, columns, refutation);
    }

    public DefinitionIssue refutedBy(Optional<Query> query) {
        return new DefinitionIssue(finding, damage, columns, query.orElse(null));
    }

    public boolean isNote() {
        return finding.severity() == Severity.INFO;
    }

    /** Whether the rows would go wrong again if they were repaired. */
    public boolean spoilsRows() {
        return !isNote() && damage != Damage.NONE;
    }
}
