package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The plain table in which another view keeps the rows of a Null source.
 *
 * @param rows a query over that table with the Null table's column names
 */
record NullSourceCopy(MaterializedView view, TableInfo table, Query rows) {
    static Optional<NullSourceCopy> find(MaterializedView view, Lineage lineage) {
        TableInfo source = lineage.source(view).orElseThrow();
        Set<String> needed = ViewQueries.namedColumns(requireNonNull(view.query()), source);
        boolean readsVirtualColumn =
                ViewAnalysis.of(requireNonNull(view.query()), lineage.schema()).sourceColumns().stream()
                        .anyMatch(name ->
                                name.startsWith("_") && source.column(name).isEmpty());
        return lineage.readers(source.name()).stream()
                .filter(unused -> !readsVirtualColumn)
                .filter(other -> !other.target().equals(view.target())
                        && lineage.writers(other.target()).size() == 1)
                .flatMap(other -> copy(other, source, needed, lineage).stream())
                .findFirst();
    }

    private static Optional<NullSourceCopy> copy(
            MaterializedView other, TableInfo source, Set<String> needed, Lineage lineage) {
        TableInfo table = lineage.schema().table(other.target()).orElse(null);
        if (!(other.query() instanceof Select select)
                || !(select.from() instanceof Relation.Table)
                || table == null
                || table.kind() != TableKind.MERGE_TREE) {
            return Optional.empty();
        }
        ViewAnalysis analysis = ViewAnalysis.of(select, lineage.schema());
        if (!analysis.features().isEmpty()
                || !analysis.filters().isEmpty()
                || !analysis.outputs().stream().allMatch(NullSourceCopy::keepsRowCount)) {
            return Optional.empty();
        }
        Map<String, Expression> items = new LinkedHashMap<>();
        for (Output output : analysis.outputs()) {
            ColumnInfo original =
                    output.value().bareColumn().flatMap(source::column).orElse(null);
            ColumnInfo kept = table.column(output.name()).orElse(null);
            if (original != null && kept != null && isFaithful(kept, original)) {
                items.put(
                        original.name(),
                        new Expression.Aliased(Identifier.of(table.name().name(), kept.name()), original.name()));
            }
        }
        return !items.isEmpty() && items.keySet().containsAll(needed)
                ? Optional.of(new NullSourceCopy(
                        other,
                        table,
                        Select.of(
                                source.columns().stream()
                                        .map(column -> items.get(column.name()))
                                        .filter(Objects::nonNull)
                                        .toList(),
                                Relation.Table.of(table.name()))))
                : Optional.empty();
    }

    private static boolean keepsRowCount(Output output) {
        return Expressions.find(output.local(), Expression.Call.class).stream()
                .noneMatch(call -> call.name().equals("arrayJoin"));
    }

    private static boolean isFaithful(ColumnInfo kept, ColumnInfo original) {
        return kept.isStored()
                && !kept.expires()
                && kept.type() != null
                && original.type() != null
                && kept.type().plain().equals(original.type().plain());
    }
}
