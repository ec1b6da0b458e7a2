package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a table of the Distributed, Buffer, Merge or Dictionary engine from the tables behind it. */
record ProxyReader(StatementContext context, TableName name, StoredTable table) {
    BlockStream read(List<String> names, boolean isFinal) {
        TableSchema schema = table.schema();
        Computations computations = new Computations(schema, context.runner());
        List<Block> blocks = new ArrayList<>();
        for (TableName behind : new ProxyArguments(schema.clause()).tables(context.namespace())) {
            if (!behind.equals(name)) {
                read(behind, storedInputs(names), isFinal).forEach(blocks::add);
            } else if (schema.engine() != TableEngine.MERGE) {
                throw new ExecutionException("There is only itself behind the table " + name);
            }
        }
        if (schema.engine() == TableEngine.BUFFER) {
            table.read(names, false, context.runner()).forEach(blocks::add);
        }
        return BlockStream.of(blocks).map(block -> computations.complete(block, names));
    }

    private BlockStream read(TableName behind, Set<String> names, boolean isFinal) {
        TableSchema schema = table.schema();
        Table source = new Readings(context).table(behind);
        List<Field> present = new ArrayList<>();
        for (String column : names) {
            Optional<Field> theirs = source.columns().stream()
                    .filter(field -> field.name().equals(column))
                    .findFirst();
            Optional<Field> ours = schema.find(column).map(TableColumn::field).or(() -> theirs);
            if (schema.engine() == TableEngine.DISTRIBUTED) {
                requireSameColumn(behind, column, ours, theirs);
            }
            theirs.flatMap(found -> ours).ifPresent(present::add);
        }
        List<String> read = present.stream().map(Field::name).toList();
        QueryRunner runner = context.runner();
        return source.read(read, isFinal && (schema.engine() != TableEngine.MERGE || source.takesFinal()))
                .map(block -> runner.convert(block.select(read), present));
    }

    /** A shard computes the query with its own types, and only the result is converted. */
    private static void requireSameColumn(
            TableName behind, String column, Optional<Field> ours, Optional<Field> theirs) {
        if (theirs.isEmpty()) {
            throw new ExecutionException("The table " + behind + " has no column " + column);
        } else if (!ours.orElseThrow().type().plain().equals(theirs.get().type().plain())) {
            throw new UnsupportedException(
                    "a Distributed table that differs from its local one in the type of " + column);
        }
    }

    /** The columns, with each ALIAS of the proxy replaced by those that it reads. */
    private Set<String> storedInputs(Collection<String> names) {
        Set<String> inputs = new LinkedHashSet<>();
        for (String column : names) {
            Optional<Expression> alias = table.schema()
                    .find(column)
                    .filter(found -> !found.isStored())
                    .map(TableColumn::expression);
            inputs.addAll(
                    alias.isPresent() ? storedInputs(table.schema().columnsIn(List.of(alias.get()))) : Set.of(column));
        }
        return inputs;
    }
}
