package io.mvwatch.checks.compare.plan;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses how the rows of a target are matched, from its engine and the shapes of its feeds. */
final class ComparisonPlanner {
    private final TableInfo target;
    private final List<ViewInput> inputs;
    private final TargetColumns columns;
    private boolean readFinal;

    ComparisonPlanner(TableInfo target, List<ViewInput> inputs) {
        this.target = target;
        this.inputs = inputs;
        this.columns = new TargetColumns(target, inputs);
    }

    AuditPlan plan(Map<TableName, String> unknownWriters, boolean sliced) {
        Comparison comparison = choose();
        if (comparison instanceof Comparison.Rows
                && comparison.keys().isEmpty()
                && columns.candidates().isEmpty()) {
            throw new CannotCompare("none of its outputs reaches a column of " + target.name());
        }
        TimeKey timeKey = sliced
                ? TimeKeySelector.choose(target, inputs, comparison.keys()).orElse(null)
                : null;
        return new AuditPlan(target, inputs, unknownWriters, comparison, readFinal, timeKey, columns.leftOut());
    }

    private Comparison choose() {
        if (target.kind() == TableKind.COLLAPSING) {
            return signed();
        }
        boolean aggregates = inputs.stream().anyMatch(input -> input.analysis().hasAggregates());
        if (target.kind() == TableKind.REPLACING && (!aggregates || picksLatestGroup())) {
            return latest();
        }
        if (target.kind().merges() || aggregates) {
            return groups();
        }
        return new Comparison.Rows(values(column -> true), anySourceIs(TableKind.REPLACING));
    }

    private Comparison groups() {
        boolean byMergeKey = target.kind().merges()
                && inputs.stream().anyMatch(input -> input.analysis().isRowWise());
        List<PlannedColumn> keys = new ArrayList<>(byMergeKey ? keys(target.mergeKey()) : List.of());
        List<Measure> measures = new ArrayList<>();
        MeasurePlanner planner = new MeasurePlanner(target, inputs, columns);
        boolean mergesLoseValues = false;
        for (ColumnInfo column : columns.candidates()) {
            boolean inKey = target.kind().merges() && target.mergeKeyColumns().contains(column.name());
            if (byMergeKey && !target.combines(column)) {
                if (!inKey) {
                    columns.leaveOut(column, "merges keep any one of its values");
                }
            } else if (!byMergeKey && isGroupKey(column)) {
                Optional<PlannedColumn> key = columns.planValue(column);
                key.ifPresent(keys::add);
                mergesLoseValues |= key.isPresent() && !inKey;
            } else {
                Optional<Measure> measure = planner.plan(column);
                measure.ifPresent(measures::add);
                mergesLoseValues |= measure.isPresent() && !target.combines(column);
            }
        }
        readFinal = target.kind() == TableKind.REPLACING
                || (target.kind().combines() && mergesLoseValues && target.finalFoldsLikeMerges());
        return new Comparison.Groups(
                keys,
                measures,
                dropsZeroRows(target),
                inputs.stream()
                        .anyMatch(input ->
                                dropsZeroRows(input.source()) || input.source().kind() == TableKind.COLLAPSING),
                anySourceIs(TableKind.REPLACING) && measures.stream().allMatch(Measure::ignoresRepeats));
    }

    /** A number that the view groups by stays a key even where the target sums it: that is the fault to show. */
    private boolean isGroupKey(ColumnInfo column) {
        boolean constant = inputs.stream()
                .flatMap(input -> columns.outputs(column, input).stream())
                .allMatch(output -> output.value().sourceColumns().isEmpty());
        return !columns.isAggregated(column)
                && !(column.type() instanceof AggregateFunctionType)
                && (!target.combines(column) || (target.sums(column) && !constant));
    }

    private Comparison latest() {
        readFinal = true;
        List<String> arguments = target.engineColumns();
        List<PlannedColumn> keys = keys(target.sortingKey());
        boolean wholeKey = keys.size() == target.sortingKey().size();
        PlannedColumn version = wholeKey ? engineColumn(0) : null;
        boolean replaces = anySourceIs(TableKind.REPLACING);
        // Without a version, nothing tells a row that the source has replaced from a wrong one.
        boolean judgesValues = !replaces || version != null || inputs.stream().allMatch(this::replacesLikeSource);
        List<PlannedColumn> values = values(column -> !arguments.contains(column.name())
                && !target.sortingKey().contains(Identifier.of(column.name()))
                && ((judgesValues && !columns.isAggregated(column))
                        || columns.leaveOut(column, "the row that it came from may have been replaced")
                                .isPresent()));
        return new Comparison.Latest(keys, values, version, engineColumn(1), replaces);
    }

    private Comparison signed() {
        PlannedColumn sign = engineColumn(0);
        if (sign == null || inputs.stream().anyMatch(input -> !input.analysis().isRowWise())) {
            throw new CannotCompare(
                    "the rows that collapse in " + target.name() + " depend on how inserts were batched");
        }
        List<PlannedColumn> keys = new ArrayList<>(keys(target.mergeKey()));
        Optional.ofNullable(engineColumn(1))
                .filter(version -> !keys.contains(version))
                .ifPresent(keys::add);
        return new Comparison.Signed(
                keys,
                values(column -> !target.engineColumns().contains(column.name())
                        && !target.sortingKey().contains(Identifier.of(column.name()))),
                sign);
    }

    /** Several groups of the view share a target key, and the version, a maximum, is meant to pick one. */
    private boolean picksLatestGroup() {
        return inputs.stream()
                        .flatMap(input -> input.analysis().outputs().stream())
                        .flatMap(output -> output.aggregates().stream())
                        .allMatch(call -> AggregateName.base(call.name()).matches("max|argMax|any(Last)?"))
                && columns.candidates().stream()
                        .anyMatch(column -> !columns.isAggregated(column)
                                && !target.mergeKeyColumns().contains(column.name()));
    }

    private boolean replacesLikeSource(ViewInput input) {
        Set<String> kept = target.sortingKey().stream()
                .flatMap(key ->
                        key instanceof Identifier name ? input.analysis().output(name.name()).stream() : Stream.empty())
                .flatMap(output -> output.value().bareColumn().stream())
                .collect(toSet());
        return input.source().kind() != TableKind.REPLACING
                || (input.analysis().filters().isEmpty()
                        && input.source().engineColumns().isEmpty()
                        && kept.equals(input.source().mergeKeyColumns()));
    }

    private @Nullable PlannedColumn engineColumn(int index) {
        return target.engineColumns().stream()
                .skip(index)
                .findFirst()
                .flatMap(target::column)
                .flatMap(columns::planValue)
                .orElse(null);
    }

    private List<PlannedColumn> keys(List<Expression> key) {
        return key.stream()
                .flatMap(element -> columns.planKey(element).stream())
                .toList();
    }

    private List<PlannedColumn> values(Predicate<ColumnInfo> wanted) {
        return columns.candidates().stream()
                .filter(wanted)
                .flatMap(column -> columns.planValue(column).stream())
                .toList();
    }

    private boolean anySourceIs(TableKind kind) {
        return inputs.stream().anyMatch(input -> input.source().kind() == kind);
    }

    private static boolean dropsZeroRows(TableInfo table) {
        return table.columns().stream().anyMatch(table::sums);
    }
}
