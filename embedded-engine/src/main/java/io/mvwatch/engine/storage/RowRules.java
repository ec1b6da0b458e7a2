package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.TableElements;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a table demands of the rows that are written to it. */
record RowRules(Computations computations) {
    void check(Block rows) {
        TableSchema schema = computations.schema();
        for (TableElements.Check check : schema.checks()) {
            if (Rows.where(Columns.truth(computations.evaluate(check.condition(), rows)), false).length > 0) {
                throw new ExecutionException("A row violates the constraint " + check.name());
            }
        }
        if (schema.engine().isMergeTree()) {
            checkNested(rows);
        }
        List<String> arguments = schema.engineColumns();
        if (schema.engine() == TableEngine.COLLAPSING || schema.engine() == TableEngine.VERSIONED_COLLAPSING) {
            requireOneOr(-1, rows, arguments.get(0));
        } else if (schema.engine() == TableEngine.REPLACING && arguments.size() == 2) {
            requireOneOr(0, rows, arguments.get(1));
        }
    }

    private void checkNested(Block rows) {
        Map<String, int[]> shapes = new HashMap<>();
        for (TableColumn column : computations.schema().columns()) {
            if (column.isStored() && column.nest().isPresent()) {
                int[] offsets = ((ArrayColumn) rows.column(column.name()).flat()).offsets();
                if (!Arrays.equals(offsets, shapes.computeIfAbsent(column.nest().get(), nest -> offsets))) {
                    throw new ExecutionException("The arrays differ in length in the Nested "
                            + column.nest().get());
                }
            }
        }
    }

    private static void requireOneOr(int other, Block rows, String name) {
        Column values = rows.column(name);
        for (int row = 0; row < rows.rows(); row++) {
            if (values.getLong(row) != 1 && values.getLong(row) != other) {
                throw new ExecutionException(
                        "Only 1 and " + other + " are allowed, not " + values.getLong(row) + ", in " + name);
            }
        }
    }
}
