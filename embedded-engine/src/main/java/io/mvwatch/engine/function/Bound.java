package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function bound to its arguments' types.
 *
 * @param constant the one-row result, if it is known without reading any row
 */
public record Bound(DataType type, Kernel kernel, @Nullable Column constant) {
    public Bound(DataType type, Kernel kernel) {
        this(type, kernel, null);
    }

    /** A result that is the same for every row, whatever the arguments hold. */
    public static Bound constant(DataType type, Column single) {
        Column flat = single.flat();
        return new Bound(type, arguments -> new ConstantColumn(flat, arguments.rows()), flat);
    }

    /** Runs the function on columns of equal size. */
    public Column apply(Column... columns) {
        return kernel.apply(new Arguments(List.of(columns), columns[0].size()));
    }
}
