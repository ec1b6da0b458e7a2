package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs a kernel on the rows where no argument is NULL; the other rows give NULL. */
record NullSkippingKernel(Bound inner) implements Kernel {
    @Override
    public Column apply(Arguments arguments) {
        boolean[] nulls = new boolean[arguments.rows()];
        List<Column> values = new ArrayList<>();
        for (int index = 0; index < arguments.count(); index++) {
            Column column = arguments.encoded(index);
            if (!(column instanceof ConstantColumn constant) || constant.single() instanceof NullableColumn) {
                column = arguments.column(index);
            }
            if (column instanceof NullableColumn nullable) {
                for (int row = 0; row < nulls.length; row++) {
                    nulls[row] |= nullable.isNull(row);
                }
                column = nullable.values();
            }
            values.add(column);
        }
        int[] present = Rows.where(nulls, false);
        DataType type = inner.type().nullable();
        if (present.length == nulls.length) {
            Column result = inner.kernel().apply(new Arguments(values, nulls.length));
            return type.isNullable() ? NullableColumn.wrap(result) : result;
        }
        if (present.length == 0) {
            return Columns.defaults(type, nulls.length);
        }
        int[] positions = new int[nulls.length];
        Arrays.fill(positions, -1);
        for (int i = 0; i < present.length; i++) {
            positions[present[i]] = i;
        }
        return Columns.takeOrDefault(
                type, inner.kernel().apply(new Arguments(Columns.take(values, present), present.length)), positions);
    }
}
