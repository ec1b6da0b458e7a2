package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a kernel on the rows where no argument is NULL; the other rows give NULL. For a result that cannot be NULL, NULL counts as its type's default. */
record NullSkippingKernel(Bound inner, List<DataType> types) implements Kernel {
    @Override
    public Column apply(Arguments arguments) {
        int rows = arguments.rows();
        Keys keys = Keys.withoutNulls(
                IntStream.range(0, arguments.count())
                        .mapToObj(arguments::encoded)
                        .toList(),
                rows);
        int[] present = keys.rows();
        DataType type = inner.type().nullable();
        if (present.length < rows && !type.isNullable()) {
            return inner.kernel()
                    .apply(new Arguments(
                            IntStream.range(0, arguments.count())
                                    .mapToObj(index -> defaulted(arguments.column(index), types.get(index)))
                                    .toList(),
                            rows));
        } else if (present.length == 0) {
            return Columns.defaults(type, rows);
        }
        Column result = inner.kernel().apply(new Arguments(keys.columns(), present.length));
        if (present.length == rows) {
            return type.isNullable() ? NullableColumn.wrap(result) : result;
        }
        int[] positions = new int[rows];
        Arrays.fill(positions, -1);
        for (int i = 0; i < present.length; i++) {
            positions[present[i]] = i;
        }
        return Columns.takeOrDefault(type, result, positions);
    }

    private static Column defaulted(Column column, DataType type) {
        return Columns.takeOrDefault(
                type,
                column.withoutNulls(),
                IntStream.range(0, column.size())
                        .map(row -> column.isNull(row) ? -1 : row)
                        .toArray());
    }
}
