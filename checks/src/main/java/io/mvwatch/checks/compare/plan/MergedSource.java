package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a view's query read a merging source as its reader would, so that the result does not depend on merges. */
record MergedSource(TableInfo source, Query written, ViewAnalysis analysis, TableInfo target) {
    Query query() {
        if (!source.kind().merges() || survivesMerges()) {
            return written;
        }
        // FINAL would drop the rows of a SummingMergeTree whose selected sums are zero.
        return source.kind() == TableKind.SUMMING
                ? ViewQueries.reading(written, source.name(), summed())
                : Queries.replaceTables(
                        written, table -> table.name().equals(source.name()) ? table.withFinal(true) : table);
    }

    @Nullable
    String inconclusiveReason() {
        if (!source.kind().merges()) {
            return null;
        }
        if (source.kind() != TableKind.REPLACING
                && analysis.isRowWise()
                && !target.kind().merges()) {
            return "the target keeps the rows that " + source.name() + " has merged since";
        }
        return source.kind().combines()
                ? read().filter(column -> column.isStored() && !isKey(column) && !source.combines(column))
                        .findFirst()
                        .map(column -> "merges of " + source.name() + " keep any one value of " + column.name())
                        .orElse(null)
                : null;
    }

    boolean survivesMerges() {
        if (source.kind() == TableKind.COLLAPSING) {
            return !source.engineColumns().isEmpty()
                    && read().anyMatch(column ->
                            column.name().equals(source.engineColumns().get(0)));
        }
        return source.kind().combines()
                && !analysis.has(ViewAnalysis.Feature.CROSSES_KEYS)
                && analysis.filters().stream()
                        .allMatch(filter -> combined(filter.expression()).isEmpty())
                && analysis.outputs().stream().allMatch(this::combinesAsSourceDoes);
    }

    private boolean combinesAsSourceDoes(Output output) {
        if (!output.isAggregated()) {
            boolean countsRows = analysis.isRowWise()
                    && combined(output.value().expression()).isEmpty()
                    && target.column(output.name()).filter(target::combines).isPresent();
            return !countsRows
                    && (combined(output.value().expression()).isEmpty()
                            || (analysis.isRowWise()
                                    && output.value().bareColumn().isPresent()));
        }
        return output.aggregates().stream().allMatch(this::combinesAsSourceDoes);
    }

    private boolean combinesAsSourceDoes(Call aggregate) {
        String base = AggregateName.base(aggregate.name());
        List<ColumnInfo> combined = combined(aggregate);
        if (combined.isEmpty()) {
            return base.matches("min|max|uniq\\w*|groupUniqArray|groupBitmap|any(Last)?");
        }
        ColumnInfo column = combined.get(0);
        return combined.size() == 1
                && aggregate.arguments().get(0).equals(Identifier.of(column.name()))
                && (AggregateName.mergesStates(aggregate.name())
                        || base.equals(MeasurePlanner.engineFold(source, column).orElse("")));
    }

    private Query summed() {
        List<Expression> items = new ArrayList<>();
        List<Expression> keys = new ArrayList<>();
        read().forEach(column -> {
            Expression value = Identifier.of(source.name().name(), column.name());
            if (source.combines(column) && column.type() != null) {
                String fold = MeasurePlanner.engineFold(source, column).orElseThrow()
                        + (column.type() instanceof AggregateFunctionType ? "State" : "");
                List<Expression> parameters = MeasurePlanner.parameters(column.type()).stream()
                        .map(Sql::expression)
                        .toList();
                value = Call.of(
                        "CAST",
                        new Call(fold, parameters, List.of(value), Expression.Nulls.UNSPECIFIED),
                        Literal.of(column.typeName()));
            } else {
                keys.add(value);
            }
            items.add(new Expression.Aliased(value, column.name()));
        });
        source.mergeKeyColumns().stream()
                .map(name -> Identifier.of(source.name().name(), name))
                .filter(key -> !keys.contains(key))
                .forEach(keys::add);
        return Select.of(items.isEmpty() ? List.of(Literal.of(1)) : items, Relation.Table.of(source.name())).toBuilder()
                .groupBy(keys.isEmpty() ? null : Select.GroupBy.of(keys))
                .build();
    }

    private Stream<ColumnInfo> read() {
        Set<String> names = ViewQueries.namedColumns(written, source);
        return source.columns().stream().filter(column -> names.contains(column.name()));
    }

    private List<ColumnInfo> combined(Expression expression) {
        return Expressions.freeNames(expression).stream()
                .flatMap(name -> source.column(name).stream())
                .filter(source::combines)
                .toList();
    }

    private boolean isKey(ColumnInfo column) {
        return source.mergeKeyColumns().contains(column.name());
    }
}
