package io.mvwatch.repair.plan;

import io.mvwatch.engine.sql.TableName;
import java.util.List;

/**
 * A repair of one target and of those below it, each after the tables that it reads.
 *
 * @param keys how many keys of the first target are known to differ
 * @param needsTrust whether a difference is left that only replacing rows would remove, and that the user has not allowed
 * @param notes sentences on what it leaves as it is
 */
public record RepairPlan(List<TableRepair> tables, long keys, boolean needsTrust, List<String> notes) {
    public static final RepairPlan NOTHING = new RepairPlan(List.of(), 0, false, List.of());

    public boolean isEmpty() {
        return tables.isEmpty();
    }

    public boolean replaces() {
        return tables.stream().anyMatch(table -> !table.replacements().isEmpty());
    }

    public long sourceRows() {
        return tables.stream()
                .flatMap(TableRepair::steps)
                .mapToLong(Step::sourceRows)
                .sum();
    }

    /** The targets after the first. */
    public List<TableName> below() {
        return tables.stream()
                .map(table -> table.table().name())
                .distinct()
                .skip(1)
                .toList();
    }
}
