package io.mvwatch.checks.catalog;

import static java.util.Objects.requireNonNull;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.type.Field;
import java.util.List;

/**
 * Spares the server a DESCRIBE for each view. ClickHouse stores the types that a view's query had when it was made; if
 * the reference engine derives the very same from the tables as they are now, they still hold.
 */
final class StoredOutputs {
    private StoredOutputs() {}

    static boolean stillHold(MaterializedView view, Lineage lineage) {
        Query query = view.query();
        TableInfo source = lineage.source(view)
                .filter(table -> table.kind().hasParts() && table.name().equals(view.source()))
                .orElse(null);
        if (query == null
                || source == null
                || view.hasInnerTable()
                || Queries.tables(query).size() > 1
                || !lineage.lookups(view).isEmpty()
                || source.columns().stream().anyMatch(column -> column.type() == null || !column.inAsterisk())
                || ViewQueries.holdsMaskedSecret(query, view.name().database(), lineage)) {
            return false;
        }
        Table table = Table.of(
                source.columns().stream()
                        .map(column -> new Field(column.name(), requireNonNull(column.type())))
                        .toList(),
                List.of());
        try {
            return new QueryRunner(
                            Catalog.EMPTY.replacing(source.name(), table),
                            new Environment(
                                    lineage.schema().zone(),
                                    lineage.schema().now(),
                                    view.name().database()),
                            Long.MAX_VALUE)
                    .describe(query)
                    .equals(view.columns().stream()
                            .filter(column -> column.type() != null)
                            .map(column -> new Field(column.name(), requireNonNull(column.type())))
                            .toList());
        } catch (EngineException declined) {
            return false;
        }
    }
}
