package io.mvwatch.checks.repair;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the statements that mend a range of one target. Run twice, they leave the same rows. */
record Reload(AuditPlan plan, Range range) {
    List<String> everyKey() {
        return Stream.concat(
                        Stream.of("ALTER TABLE " + target() + " DELETE WHERE " + inRange(PlannedColumn::actual)
                                + " SETTINGS mutations_sync = 2"),
                        inputs().mapToObj(input -> insert(input, "")))
                .toList();
    }

    /** Leaves alone what the target holds. */
    List<String> absentKeys() {
        List<PlannedColumn> keys = plan.comparison().keys();
        return inputs().mapToObj(input -> insert(
                        input,
                        " AND %s NOT IN (SELECT %s FROM %s WHERE %s)"
                                .formatted(
                                        Selection.hash(
                                                keys, key -> key.expected().get(input)),
                                        Selection.hash(keys, PlannedColumn::actual),
                                        target(),
                                        inRange(PlannedColumn::actual))))
                .toList();
    }

    private String insert(int index, String andCondition) {
        ViewInput input = plan.inputs().get(index);
        List<ColumnInfo> columns = plan.target().columns().stream()
                .filter(column -> column.kind() != ColumnDeclaration.Kind.ALIAS
                        && input.analysis().output(column.name()).isPresent())
                .toList();
        String names = columns.stream()
                .map(column -> Quoting.identifier(column.name()))
                .collect(joining(", "));
        boolean materialized =
                columns.stream().anyMatch(column -> column.kind() == ColumnDeclaration.Kind.MATERIALIZED);
        // A second run inserts the same block again, which a deduplicating table would drop.
        return "INSERT INTO %s (%s) SETTINGS insert_deduplicate = 0%s SELECT %s FROM (%s) WHERE %s%s"
                .formatted(
                        target(),
                        names,
                        materialized ? ", insert_allow_materialized_columns = 1" : "",
                        names,
                        input.sql(),
                        inRange(key -> key.expected().get(index)),
                        andCondition);
    }

    private String inRange(Function<PlannedColumn, Expression> valueOf) {
        return Selection.EVERYTHING
                .withRanges(List.of(range))
                .condition(plan, valueOf.andThen(Optional::of))
                .orElseThrow();
    }

    private String target() {
        return plan.target().name().sql();
    }

    private IntStream inputs() {
        return IntStream.range(0, plan.inputs().size());
    }
}
