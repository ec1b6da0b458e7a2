package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
    private @Nullable String unverifiable;

    ComparisonPlanner(TableInfo target, List<ViewInput> inputs) {
        this.target = target;
        this.inputs = inputs;
        this.columns = new TargetColumns(target, inputs);
    }

    AuditPlan plan(Map<TableName, Assurance.Inconclusive> unknownWriters, boolean sliced) {
        Comparison comparison = choose();
        if (comparison instanceof Comparison.Rows
                && comparison.keys().isEmpty()
                && columns.candidates().isEmpty()) {
            throw new CannotCompare(ReasonCode.DEFINITION, "none of its outputs reaches a column of " + target.name());
        }
        TimeKey timeKey = sliced
                ? TimeKeySelector.choose(target, inputs, comparison.keys()).orElse(null)
                : null;
        return new AuditPlan(
                target,
                inputs,
                unknownWriters,
                comparison,
                readFinal,
                timeKey,
                RowExpiry.of(target, inputs, timeKey),
                unverifiable,
                columns.leftOut(comparison));
    }

    private Comparison choose() {
        if (target.kind() == TableKind.COLLAPSING) {
            return signed();
        }
        boolean aggregates = inputs.stream().anyMatch(input -> input.analysis().hasAggregates());
        if (inputs.stream().anyMatch(input -> !input.uniqueOutputs().isEmpty())) {
            return firstOfEachKey();
        }
        boolean neverReplaces = target.sortingKey().stream()
                .anyMatch(key -> key instanceof Identifier name
                        && target.column(name.name())
                                .filter(columns::isGenerated)
                                .isPresent());
        if (target.kind() == TableKind.REPLACING && neverReplaces && !aggregates) {
            return rows();
        }
        if (target.kind() == TableKind.REPLACING && (!aggregates || picksLatestGroup())) {
            return latest();
        }
        if (target.kind().merges() || aggregates) {
            return groups();
        }
        return rows();
    }

    private Comparison rows() {
        List<PlannedColumn> keys = values(column -> true);
        return new Comparison.Rows(
                keys,
                anySourceIs(TableKind.REPLACING),
                anySourceIs(TableKind.REPLACING)
                        && (inputs.size() > 1 || !SourceMirror.tellsVersionsApart(inputs.get(0), keys)));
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
        if (dropsZeroRows(target) && measures.stream().noneMatch(Measure::isAdditive)) {
            unverifiable =
                    target.name() + " drops rows whose sums are zero, and none of those sums can be computed again";
        }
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
        if (!wholeKey) {
            unverifiable = "a part of the sorting key of " + target.name()
                    + " cannot be computed again, so nothing tells how many rows it should keep";
        }
        PlannedColumn version = wholeKey ? engineColumn(0) : null;
        boolean replaces = anySourceIs(TableKind.REPLACING);
        // Without a version, nothing tells a row that the source has replaced from a wrong one.
        boolean judgesValues = !replaces || version != null || inputs.stream().allMatch(this::replacesLikeSource);
        List<PlannedColumn> values = values(column -> !arguments.contains(column.name())
                && !target.sortingKey().contains(Identifier.of(column.name()))
                && ((judgesValues && !columns.isAggregated(column))
                        || columns.leaveOut(column, "the row that it came from may have been replaced")
                                .isPresent()));
        boolean mirrors = inputs.stream().allMatch(input -> SourceMirror.holds(input, target));
        return new Comparison.Latest(
                keys,
                values,
                version,
                engineColumn(1),
                replaces && !mirrors,
                false,
                version == null && wholeKey && !values.isEmpty() ? insertOrder() : null);
    }

    /** A view that skips what its target has leaves one row of each key, or several if they came in one insert. */
    private Comparison firstOfEachKey() {
        List<String> unique = inputs.get(0).uniqueOutputs();
        List<PlannedColumn> keys = values(column -> unique.contains(column.name()));
        if (keys.size() < unique.size()
                || target.kind().combines()
                || inputs.stream().anyMatch(input -> !input.uniqueOutputs().equals(unique))) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE,
                    "its query reads its own target, which has changed with every insert since");
        }
        boolean replaces = anySourceIs(TableKind.REPLACING);
        return new Comparison.Latest(
                keys,
                replaces ? List.of() : values(column -> !unique.contains(column.name())),
                null,
                null,
                replaces,
                true,
                null);
    }

    /** Absent where each key has one source row, or where the query hides the source's parts. */
    private Comparison.@Nullable InsertOrder insertOrder() {
        if (inputs.stream().allMatch(input -> input.source().kind() == TableKind.REPLACING)) {
            return null;
        }
        Map<Integer, Expression> block = new HashMap<>();
        Map<Integer, Expression> time = new HashMap<>();
        for (int index = 0; index < inputs.size(); index++) {
            ViewInput input = inputs.get(index);
            TableInfo source = input.source();
            Relation.Table table = input.query() instanceof Select select
                            && select.from() != null
                            && input.analysis().isRowWise()
                            && Queries.leftmost(select.from()) instanceof Relation.Table first
                            && first.name().equals(source.name())
                    ? first
                    : null;
            if (table != null
                    && source.kind().hasParts()
                    && inputs.size() == 1
                    && source.name().equals(input.view().source())) {
                block.put(index, Identifier.of(table.visibleName(), "_block_number"));
            }
            int position = index;
            Stream.ofNullable(table)
                    .flatMap(unused -> source.columns().stream())
                    .filter(column -> column.isStored()
                            && (column.holdsTime()
                                    || (column.type() != null
                                            && column.type().isNativeInteger()
                                            && source.mergeKeyColumns().contains(column.name()))))
                    .min(Comparator.comparing((ColumnInfo column) -> !column.holdsTime())
                            .thenComparing(column ->
                                    !requireNonNull(column.type()).unwrapped().isDateTime())
                            .thenComparing(column -> target.mergeKeyColumns().contains(column.name()))
                            .thenComparing(column -> !source.mergeKeyColumns().contains(column.name())))
                    .ifPresent(column -> time.put(
                            position,
                            SqlTemplate.expression(
                                    "ifNull(toFloat64(_1), 0)",
                                    Identifier.of(requireNonNull(table).visibleName(), column.name()))));
        }
        return new Comparison.InsertOrder(block, time);
    }

    private Comparison signed() {
        PlannedColumn sign = engineColumn(0);
        if (sign == null || inputs.stream().anyMatch(input -> !input.analysis().isRowWise())) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE,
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
