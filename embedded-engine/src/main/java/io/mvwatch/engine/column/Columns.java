package io.mvwatch.engine.column;

import com.google.common.math.LongMath;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole-column operations that need the type. */
public final class Columns {
    private Columns() {}

    /** A constant column of the type's default value. */
    public static Column defaults(DataType type, int size) {
        return constant(type, null, size);
    }

    /** A constant column of a value in the form of {@link Column#value}. */
    public static Column constant(DataType type, @Nullable Object value, int size) {
        ColumnBuilder builder = ColumnBuilder.of(type);
        builder.appendValue(value);
        return new ConstantColumn(builder.build(), size);
    }

    /** The columns one after another, flat. */
    public static Column concat(DataType type, List<Column> columns) {
        if (columns.size() == 1) {
            return columns.get(0).flat();
        }
        ColumnBuilder builder = ColumnBuilder.of(type);
        columns.forEach(builder::appendAll);
        return builder.build();
    }

    /** The same rows of each column. */
    public static List<Column> take(List<Column> columns, int[] rows) {
        return columns.stream().map(column -> column.take(rows)).toList();
    }

    /** As {@link Column#take}, but a negative position gives the type's default value. */
    public static Column takeOrDefault(DataType type, Column column, int[] rows) {
        Column flat = column.flat();
        int signs = 0;
        for (int row : rows) {
            signs |= row;
        }
        if (signs >= 0 && flat instanceof StringColumn && !type.isNullable()) {
            return flat.take(rows);
        }
        ColumnBuilder builder = ColumnBuilder.of(type);
        for (int row : rows) {
            if (row < 0) {
                builder.appendDefault();
            } else {
                builder.append(flat, row);
            }
        }
        return builder.build();
    }

    /** The least memory that so many rows take in flat columns. It stops short of overflowing when other sizes are added. */
    public static long leastBytes(List<Field> fields, long rows) {
        long width = fields.stream()
                .mapToLong(field -> switch (field.type().layout()) {
                    case LONG, DOUBLE -> Long.BYTES;
                    case BYTES, ARRAY, WIDE, STATE, OBJECT -> Integer.BYTES;
                    case NULLABLE -> 1;
                    case TUPLE -> 0;
                })
                .sum();
        return Math.min(Long.MAX_VALUE / 2, LongMath.saturatedMultiply(width, rows));
    }

    /** Whether a column, flat or encoded, is of a nullable type. */
    public static boolean isNullable(Column column) {
        Column values = column instanceof ConstantColumn constant
                ? constant.single()
                : column instanceof DictionaryColumn coded ? coded.dictionary() : column;
        return values instanceof NullableColumn;
    }

    /** For each row of a numeric column, whether it is neither zero nor NULL. */
    public static boolean[] truth(Column column) {
        Column flat = column.flat();
        Column values = flat.withoutNulls();
        boolean[] truth = new boolean[flat.size()];
        if (values instanceof LongColumn longs) {
            long[] numbers = longs.values();
            for (int row = 0; row < truth.length; row++) {
                truth[row] = numbers[row] != 0;
            }
        } else {
            for (int row = 0; row < truth.length; row++) {
                truth[row] = values instanceof DoubleColumn
                        ? values.getDouble(row) != 0
                        : values.getWide(row).signum() != 0;
            }
        }
        if (flat instanceof NullableColumn nullable) {
            for (int row = 0; row < truth.length; row++) {
                truth[row] &= !nullable.isNull(row);
            }
        }
        return truth;
    }
}
