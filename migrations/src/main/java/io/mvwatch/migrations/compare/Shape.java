package io.mvwatch.migrations.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a table add up: by which keys, and to which measures.
 *
 * @param keys expressions over its columns, each with the type that decides whether two tables mean the same by it
 * @param deleted the column by which a ReplacingMergeTree marks a deleted row
 */
public record Shape(
        Map<Expression, String> keys,
        List<Measure> measures,
        @Nullable String deleted) {
    /** {@code sql} folds the rows of one key. */
    public record Measure(String name, String sql, Kind kind) {}

    public enum Kind {
        /** It counts source rows. */
        COUNT,
        /** It is a sum of numbers. */
        SUM,
        /** It is equal, or it is not. */
        EXACT,
        /** One of the key's rows gives it; {@code sql} lists them all. */
        ANY_ROW
    }

    /** Aggregates whose result does not depend on the order or the batches of the rows. */
    private static final Pattern REPEATABLE = Pattern.compile(
            "(count|sum|sumWithOverflow|min|max|avg|uniq\\w*|groupBit\\w+|quantiles?Exact)(Map|MappedArrays|Array|ForEach)?");

    /** With {@code byGroups}, rows are told apart as the views group them, and not only by the table's sorting key. */
    public static Shape of(TableInfo table, List<ViewAnalysis> writers, boolean byGroups) {
        Map<Expression, String> keys = new LinkedHashMap<>();
        List<Measure> measures = new ArrayList<>();
        if (table.kind().merges()) {
            table.mergeKey().forEach(key -> keys.put(key, typesIn(key, table)));
        }
        for (ColumnInfo column : table.columns()) {
            List<Output> outputs = writers.stream()
                    .flatMap(writer -> writer.output(column.name()).stream())
                    .toList();
            DataType type = column.type();
            if (!column.isStored()
                    || type == null
                    || Types.hasObjects(type)
                    || (table.kind().merges() && table.mergeKeyColumns().contains(column.name()))) {
                continue;
            }
            boolean aggregated = outputs.stream().anyMatch(Output::isAggregated)
                    || Types.has(type, AggregateFunctionType.class::isInstance);
            if (table.combines(column) || (aggregated && !table.kind().merges())) {
                measure(table, column, outputs).ifPresent(measures::add);
            } else if (!aggregated
                    && !outputs.isEmpty()
                    && (byGroups || !table.kind().merges())) {
                keys.put(Identifier.of(column.name()), type.plain().toString());
            } else if (!aggregated && !outputs.isEmpty() && table.kind() == TableKind.REPLACING) {
                measures.add(new Measure(
                        column.name(),
                        "groupUniqArray(ifNull(toString(" + Quoting.identifier(column.name()) + "), 'NULL'))",
                        Kind.ANY_ROW));
            }
        }
        if (table.kind() == TableKind.COLLAPSING) {
            // Merges keep one of several rows of the same sign.
            measures.add(new Measure(
                    "rows",
                    "sign(sum(" + Quoting.identifier(table.engineColumns().get(0)) + "))",
                    Kind.SUM));
        } else if (!table.kind().merges() && writers.stream().allMatch(ViewAnalysis::isRowWise)) {
            measures.add(new Measure("rows", "count()", Kind.COUNT));
        }
        return new Shape(
                keys,
                measures,
                table.kind() == TableKind.REPLACING && table.engineColumns().size() == 2
                        ? table.engineColumns().get(1)
                        : null);
    }

    /** Without the keys and measures that read these columns. */
    public Shape without(Set<String> keyColumns, Set<String> measured) {
        return new Shape(
                new LinkedHashMap<>(
                        Maps.filterKeys(keys, key -> Collections.disjoint(Expressions.freeNames(key), keyColumns))),
                measures.stream()
                        .filter(measure -> !measured.contains(measure.name()))
                        .toList(),
                deleted);
    }

    /** With only the keys that another shape has too, in that one's order. */
    public Shape keyedLike(Shape other) {
        return new Shape(
                new LinkedHashMap<>(
                        Maps.filterEntries(other.keys, key -> key.getValue().equals(keys.get(key.getKey())))),
                measures,
                deleted);
    }

    private static String typesIn(Expression key, TableInfo table) {
        return Expressions.freeNames(key).stream()
                .flatMap(name -> table.column(name).stream())
                .map(column -> column.type() == null
                        ? column.typeName()
                        : column.type().plain().toString())
                .collect(joining(", "));
    }

    private static Optional<Measure> measure(TableInfo table, ColumnInfo column, List<Output> outputs) {
        DataType type = requireNonNull(column.type());
        Set<String> written = outputs.stream()
                .filter(Output::isAggregated)
                .map(output -> output.soleAggregate()
                        .map(call -> AggregateName.base(call.name()))
                        .orElse(""))
                .collect(toSet());
        String base;
        String fold;
        if (type instanceof AggregateFunctionType state) {
            base = AggregateName.base(state.function());
            fold = state.function() + "Merge"
                    + (state.parameters().isEmpty() ? "" : "(" + String.join(", ", state.parameters()) + ")");
        } else if (table.combines(column)) {
            base = type instanceof SimpleAggregateFunctionType simple ? simple.function() : "sum";
            fold = base;
        } else {
            // A plain table keeps one partial result for each insert.
            base = Set.of("count", "sum").containsAll(written)
                    ? "sum"
                    : written.size() == 1 && Set.of("min", "max").containsAll(written)
                            ? written.iterator().next()
                            : "";
            fold = base;
        }
        boolean adds = base.matches("count|sum(WithOverflow)?");
        boolean counts = adds
                && !outputs.isEmpty()
                && outputs.stream()
                        .allMatch(output -> output.value().expression().equals(Literal.of(1))
                                || output.soleAggregate()
                                        .filter(call ->
                                                AggregateName.base(call.name()).equals("count")
                                                        && !AggregateName.isConditional(call.name()))
                                        .isPresent());
        return Optional.of(new Measure(
                        column.name(),
                        fold + "(" + Quoting.identifier(column.name()) + ")",
                        counts ? Kind.COUNT : adds ? Kind.SUM : Kind.EXACT))
                .filter(unused -> REPEATABLE.matcher(base).matches());
    }
}
