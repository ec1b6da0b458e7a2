package io.mvwatch.engine.column;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.Field;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects rows cell by cell; a cell that is not set is left to its column's default. */
public final class PartialBlockBuilder {
    private final List<Field> fields;
    private final List<ColumnBuilder> columns;
    private final List<BitSet> omitted;
    private int rows;

    public PartialBlockBuilder(List<Field> fields) {
        this.fields = fields;
        this.columns =
                fields.stream().map(field -> ColumnBuilder.of(field.type())).toList();
        this.omitted = fields.stream().map(field -> new BitSet()).toList();
    }

    public int rows() {
        return rows;
    }

    /** Sets a cell of the open row, once. NULL for a type that has none leaves the cell out. */
    public void set(int column, @Nullable Object value) {
        if (columns.get(column).size() > rows) {
            throw new ExecutionException(
                    "The row has two values for " + fields.get(column).name());
        }
        if (value != null || fields.get(column).type().isNullable()) {
            columns.get(column).appendValue(value);
        }
    }

    public void endRow() {
        for (int column = 0; column < columns.size(); column++) {
            if (columns.get(column).size() == rows) {
                columns.get(column).appendDefault();
                omitted.get(column).set(rows);
            }
        }
        rows++;
    }

    public PartialBlock build() {
        Map<String, boolean[]> masks = new HashMap<>();
        for (int column = 0; column < fields.size(); column++) {
            if (!omitted.get(column).isEmpty()) {
                boolean[] mask = new boolean[rows];
                omitted.get(column).stream().forEach(row -> mask[row] = true);
                masks.put(fields.get(column).name(), mask);
            }
        }
        return new PartialBlock(
                new Block(fields, columns.stream().map(ColumnBuilder::build).toList(), rows), masks);
    }
}
