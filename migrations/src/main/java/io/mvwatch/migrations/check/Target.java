package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.migrations.compare.Shape;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Snapshot;
import io.mvwatch.migrations.run.ViewRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A table that views write, in one schema. */
record Target(TableName name, TableInfo table, Snapshot schema) {
    static Optional<Target> of(TableName name, Snapshot schema) {
        return schema.readable(name)
                .filter(table -> schema.stored().containsKey(name)
                        && schema.lineage().forwardsTo(name).isEmpty())
                .map(table -> new Target(name, table, schema));
    }

    List<MaterializedView> writers() {
        return schema.writers(name);
    }

    /** Without the columns that come from the clock or from chance. */
    Shape shape(boolean byGroups) {
        Set<String> unrepeatable = schema.unrepeatable(name);
        return Shape.of(table, writers().stream().map(schema::analysis).toList(), byGroups)
                .without(unrepeatable, unrepeatable);
    }

    Block rows(DryRun run, boolean merged) {
        return run.rows(name, requireNonNull(schema.stored().get(name)), merged);
    }

    /**
     * The rows that its views give for all that their sources hold in {@code run}. A source that keeps no rows is taken
     * to hold what {@code inputs} saw pass through it.
     */
    Block recomputed(DryRun run, ViewRuns inputs, UnaryOperator<Query> variant) {
        TableSchema stored = requireNonNull(schema.stored().get(name));
        List<Block> outputs = new ArrayList<>();
        for (MaterializedView view : writers()) {
            if (view.source() != null && schema.readable(view.source()).isEmpty()) {
                inputs.inputs(view.name())
                        .forEach(block -> outputs.add(run.engine().output(view.name(), block)));
            } else {
                outputs.add(run.engine()
                        .query(variant.apply(
                                Queries.branches(requireNonNull(view.query())).get(0))));
            }
        }
        return Block.concat(
                stored.fields(TableColumn::isStored),
                outputs.stream()
                        .map(block -> run.engine().asInserted(name, block).select(stored.storedNames()))
                        .toList());
    }

    /** The same query as a backfill would write it, reading with FINAL each table whose merges drop rows. */
    Query withFinal(Query query) {
        return Queries.replaceTables(
                query,
                read -> read.withFinal(read.isFinal()
                        || schema.readable(read.name())
                                .filter(source -> source.kind().merges())
                                .isPresent()));
    }

    /** What each view computes for a column. */
    Set<Expression> expressions(String column) {
        return writers().stream()
                .flatMap(view -> schema.analysis(view).output(column).stream())
                .map(output -> output.value().expression())
                .collect(toSet());
    }

    /** Whether chance decides which rows its views let through. */
    boolean isSampled() {
        return writers().stream()
                .flatMap(view -> Stream.concat(Stream.of(view), schema.lineage().upstream(view).stream()))
                .flatMap(view -> schema.analysis(view).filters().stream())
                .flatMap(filter -> Expressions.find(filter.expression(), Call.class).stream())
                .anyMatch(call -> call.name().matches("rand.*|generate.*"));
    }
}
