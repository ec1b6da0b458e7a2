package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.Expiry;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rewrites the rows of a table in place. */
final class Mutations {
    private final StoredTable table;
    private final TableSchema schema;
    private final Computations computations;

    Mutations(StoredTable table, QueryRunner runner) {
        this.table = table;
        this.schema = table.schema();
        this.computations = new Computations(schema, runner);
        if (schema.engine() == TableEngine.EXTERNAL) {
            throw new UnsupportedException(
                    "changing the rows of a " + schema.clause().name() + " table");
        } else if (!schema.engine().isMergeTree()
                && schema.engine() != TableEngine.MEMORY
                && schema.engine() != TableEngine.JOIN) {
            throw new ExecutionException(
                    "Mutations are not for the engine " + schema.clause().name());
        }
    }

    void delete(Alteration.Delete delete) {
        computations.compile(delete.where());
        mutate(
                delete.partition(),
                rows -> rows.take(Rows.where(Columns.truth(computations.evaluate(delete.where(), rows)), false)));
    }

    /** Every new value comes from the old row. MATERIALIZED columns that read an updated one follow it. */
    void update(Alteration.Update update) {
        computations.compile(update.where());
        Set<String> assigned = new HashSet<>();
        for (Setting assignment : update.assignments()) {
            computations.compile(assignment.value());
            if (!schema.column(assignment.name()).inAsterisk()) {
                throw new ExecutionException("UPDATE cannot set the computed column " + assignment.name());
            }
            assigned.add(assignment.name());
        }
        List<String> followers = schema.columns().stream()
                .filter(column -> column.kind() == ColumnDeclaration.Kind.MATERIALIZED
                        && !Collections.disjoint(
                                assigned,
                                schema.columnsIn(
                                        Stream.ofNullable(column.expression()).toList())))
                .map(TableColumn::name)
                .toList();
        Set<String> changed =
                Stream.concat(assigned.stream(), followers.stream()).collect(Collectors.toSet());
        if (!Collections.disjoint(changed, schema.keyColumns())
                || (schema.engine() != TableEngine.SUMMING && !Collections.disjoint(changed, schema.engineColumns()))) {
            throw new ExecutionException("UPDATE cannot change a column that a key or the engine uses");
        }
        boolean movesExpiry = !Collections.disjoint(changed, schema.columnsIn(schema.ttlExpressions()));
        mutate(update.partition(), rows -> {
            int[] matching = Rows.where(Columns.truth(computations.evaluate(update.where(), rows)), true);
            if (matching.length == 0) {
                return rows;
            }
            Block updated = recompute(assign(rows, update.assignments(), matching), followers);
            return movesExpiry ? new Expiry(computations).apply(updated) : updated;
        });
    }

    void expire() {
        mutate(Alteration.Partition.ALL, new Expiry(computations)::apply);
    }

    /** CLEAR forgets the values; MATERIALIZE stores them, and for a MATERIALIZED column computes them anew. */
    void reset(TableColumn column, Alteration.ResetColumn reset) {
        List<String> names = List.of(column.name());
        mutate(
                reset.partition(),
                rows -> !reset.materialize()
                        ? without(rows, names)
                        : column.kind() == ColumnDeclaration.Kind.MATERIALIZED
                                ? recompute(rows, names)
                                : store(rows, names));
    }

    private Block assign(Block rows, List<Setting> assignments, int[] matching) {
        Block old = rows.take(matching);
        Block result = store(rows, assignments.stream().map(Setting::name).toList());
        for (Setting assignment : assignments) {
            Field field = schema.column(assignment.name()).field();
            Column values = computations.evaluate(assignment.value(), old, field.type());
            result = result.with(
                    field, Computations.overwrite(field.type(), result.column(field.name()), matching, values));
        }
        return result;
    }

    private Block recompute(Block rows, List<String> names) {
        return store(without(rows, names), names);
    }

    private Block store(Block rows, List<String> names) {
        return computations
                .complete(rows, names)
                .select(schema.storedNames().stream()
                        .filter(name -> names.contains(name) || rows.indexOf(name) >= 0)
                        .toList());
    }

    private static Block without(Block rows, List<String> names) {
        return rows.select(rows.fields().stream()
                .map(Field::name)
                .filter(name -> !names.contains(name))
                .toList());
    }

    private void mutate(Alteration.Partition partition, UnaryOperator<Block> change) {
        table.mutate(partition, change, computations.runner());
    }
}
