package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.DataType;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions of a flat column, one row at a time. */
final class ColumnMaps {
    /** One row's result in the form of {@code Column.value}. */
    interface RowMap {
        @Nullable
        Object apply(Column column, int row);
    }

    private ColumnMaps() {}

    static UnaryOperator<Column> longs(LongUnaryOperator operator) {
        return column -> {
            long[] values = ((LongColumn) column).values();
            long[] results = new long[values.length];
            for (int row = 0; row < results.length; row++) {
                results[row] = operator.applyAsLong(values[row]);
            }
            return new LongColumn(results);
        };
    }

    static UnaryOperator<Column> rows(DataType to, RowMap map) {
        return column -> {
            ColumnBuilder output = ColumnBuilder.of(to);
            for (int row = 0; row < column.size(); row++) {
                output.appendValue(map.apply(column, row));
            }
            return output.build();
        };
    }
}
