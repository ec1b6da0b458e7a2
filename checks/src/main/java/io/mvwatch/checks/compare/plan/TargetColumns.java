package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the feeds put into each column of their target: an output of that name, or the column's default. */
final class TargetColumns {
    private final TableInfo target;
    private final List<ViewInput> inputs;
    private final Map<String, Omission> leftOut = new LinkedHashMap<>();

    TargetColumns(TableInfo target, List<ViewInput> inputs) {
        this.target = target;
        this.inputs = inputs;
    }

    /** The stored columns whose content is the views' doing. A default alone is not: it may have been changed since. */
    List<ColumnInfo> candidates() {
        return target.columns().stream()
                .filter(ColumnInfo::isStored)
                .filter(column -> isWritten(column)
                        || (column.expression() != null
                                && (target.combines(column) || readsEphemeral(column.expression()))))
                .toList();
    }

    /** The outputs behind a column, directly or through its default, for one feed. */
    List<Output> outputs(ColumnInfo column, ViewInput input) {
        return Expressions.freeNames(value(column, input)).stream()
                .flatMap(name -> input.analysis().output(name).stream())
                .toList();
    }

    boolean isAggregated(ColumnInfo column) {
        return inputs.stream().flatMap(input -> outputs(column, input).stream()).anyMatch(Output::isAggregated);
    }

    /** The column as both sides can produce it; if they cannot, it is noted as left out. */
    Optional<PlannedColumn> plan(ColumnInfo column) {
        DataType stored = column.type();
        // The types within JSON and Dynamic values depend on which rows were inserted together.
        String obstacle = stored == null || Types.hasObjects(stored)
                ? "mvwatch cannot compare values of type " + column.typeName()
                : obstacle(column);
        if (stored == null || obstacle != null) {
            return leaveOut(column, requireNonNull(obstacle));
        }
        DataType type = stored.plain();
        for (ViewInput input : inputs) {
            DataType written = input.types().get(column.name());
            if (written != null) {
                type = ComparedTypes.widen(type, written, groupsWithinDay(column, input));
            }
        }
        DataType compared = type;
        List<Expression> expected = inputs.stream()
                .map(input -> cast(value(column, input), input.types().get(column.name()), compared))
                .toList();
        return Optional.of(new PlannedColumn(
                column.name(), compared, stored, expected, cast(Identifier.of(column.name()), stored, compared)));
    }

    /** The column as a plain value: a state has no text that equal contents share. */
    Optional<PlannedColumn> planValue(ColumnInfo column) {
        return column.typeName().matches("(?s).*(?<!Simple)AggregateFunction\\(.*")
                ? leaveOut(column, "the target does not merge its states")
                : plan(column);
    }

    /** An element of the target's sorting or partition key. The type of an expression is not needed to group by it. */
    Optional<PlannedColumn> planKey(Expression key) {
        Map<String, PlannedColumn> parts = new HashMap<>();
        for (String name : Expressions.freeNames(key)) {
            Optional<PlannedColumn> part = target.column(name).flatMap(this::planValue);
            if (part.isEmpty() || key instanceof Identifier) {
                return part;
            }
            parts.put(name, part.get());
        }
        List<Expression> expected = IntStream.range(0, inputs.size())
                .mapToObj(
                        input -> substitute(key, parts, part -> part.expected().get(input)))
                .toList();
        DataType type = KeyTypes.of(key, parts.values());
        return Optional.of(
                new PlannedColumn(Sql.print(key), type, type, expected, substitute(key, parts, PlannedColumn::actual)));
    }

    <T> Optional<T> leaveOut(ColumnInfo column, String why) {
        leftOut.putIfAbsent(column.name(), new Omission(Omission.Kind.COLUMN, column.name(), why));
        return Optional.empty();
    }

    /** Every stored column is either compared or listed here. */
    List<Omission> leftOut(Comparison comparison) {
        Set<String> compared = comparison.columns().stream()
                .flatMap(column -> Expressions.freeNames(column.actual()).stream())
                .collect(toSet());
        target.columns().stream()
                .filter(column -> column.isStored() && !compared.contains(column.name()))
                .forEach(column -> leaveOut(
                        column, isWritten(column) ? "merges keep any one of its values" : "no view writes it"));
        return List.copyOf(leftOut.values());
    }

    /** Whether the column gets a value of its own in every row. */
    boolean isGenerated(ColumnInfo column) {
        return inputs.stream()
                .allMatch(input -> Stream.concat(
                                Stream.of(value(column, input)),
                                outputs(column, input).stream()
                                        .map(output -> output.value().expression()))
                        .flatMap(value -> Expressions.find(value, Call.class).stream())
                        .anyMatch(call -> call.name().matches("generate(UUID|ULID|Snowflake|Serial).*")));
    }

    private @Nullable String obstacle(ColumnInfo column) {
        if (column.expires()) {
            return "its own TTL resets it";
        }
        for (ViewInput input : inputs) {
            if (new SourceExpression(value(column, input)).isVolatile()
                    || outputs(column, input).stream()
                            .anyMatch(output -> output.value().isVolatile())) {
                return "it depends on the clock or on chance";
            }
            if (new SourceExpression(value(column, input)).isLookedUp()
                    || outputs(column, input).stream()
                            .anyMatch(output -> output.value().isLookedUp())) {
                return "it is looked up in a table that may have changed since the insert";
            }
            if (outputs(column, input).stream()
                    .flatMap(output -> output.value().sourceColumns().stream())
                    .flatMap(name -> input.source().column(name).stream())
                    .anyMatch(ColumnInfo::expires)) {
                return "a column TTL resets the source column behind it";
            }
        }
        return null;
    }

    private Expression value(ColumnInfo column, ViewInput input) {
        return WrittenValues.of(target, column, input);
    }

    private boolean isWritten(ColumnInfo column) {
        return inputs.stream()
                .anyMatch(input -> input.analysis().output(column.name()).isPresent());
    }

    private boolean readsEphemeral(Expression expression) {
        return Expressions.freeNames(expression).stream()
                .flatMap(name -> target.column(name).stream())
                .anyMatch(input -> !input.isStored() && isWritten(input));
    }

    private static boolean groupsWithinDay(ColumnInfo column, ViewInput input) {
        return input.analysis().hasAggregates()
                && input.analysis()
                        .output(column.name())
                        .filter(output -> !output.isAggregated()
                                && TimeSteps.step(output.value().expression()) < TimeSteps.DAY)
                        .isPresent();
    }

    private static Expression substitute(
            Expression key, Map<String, PlannedColumn> parts, Function<PlannedColumn, Expression> side) {
        return Expressions.substitute(
                key, parts.entrySet().stream().collect(toMap(Map.Entry::getKey, part -> side.apply(part.getValue()))));
    }

    private static Expression cast(Expression value, @Nullable DataType from, DataType to) {
        return from != null && from.plain().equals(to) ? value : Call.of("CAST", value, Literal.of(to.toString()));
    }
}
