package io.mvwatch.engine.column;

import java.util.ArrayList;
import java.util.List;

/** The rows of some key columns that hold no NULL, as IN and joins compare them. */
public final class Keys {
    private final List<Column> columns;
    private final int[] rows;

    private Keys(List<Column> columns, int[] rows) {
        this.columns = columns;
        this.rows = rows;
    }

    public static Keys withoutNulls(List<Column> columns, int size) {
        boolean[] nulls = new boolean[size];
        List<Column> values = new ArrayList<>();
        for (Column column : columns) {
            boolean nullable = Columns.isNullable(column);
            for (int row = 0; nullable && row < size; row++) {
                nulls[row] |= column.isNull(row);
            }
            values.add(nullable ? column.withoutNulls() : column);
        }
        int[] rows = Rows.where(nulls, false);
        return new Keys(rows.length == size ? values : Columns.take(values, rows), rows);
    }

    /** The values of those rows, no longer nullable. */
    public List<Column> columns() {
        return columns;
    }

    /** Where those rows were. */
    public int[] rows() {
        return rows;
    }
}
