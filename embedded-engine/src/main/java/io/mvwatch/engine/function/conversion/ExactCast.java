package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A conversion to a type without parts that notices when a value does not survive it. */
final class ExactCast {
    private final DataType from;
    private final DataType to;
    private final UnaryOperator<Column> lossy;

    ExactCast(DataType from, DataType to, ScalarCasts scalars) {
        this.from = from;
        this.to = to;
        boolean numeric = from.isNumber() && to.isNumber() && !(from instanceof DecimalType) && to != Types.BOOL;
        if (!numeric && !from.isString() && to != Types.STRING) {
            throw new UnsupportedException("an accurate cast from " + from + " to " + to);
        }
        this.lossy = from.isString() && to != Types.STRING
                ? scalars.parsing(from, to, ScalarParser.Mode.CHECKED)
                : scalars.between(from, to);
    }

    UnaryOperator<Column> orNull() {
        return ColumnMaps.rows(to.nullable(), this::convert);
    }

    UnaryOperator<Column> orFail() {
        return ColumnMaps.rows(to, (column, row) -> {
            Object value = convert(column, row);
            if (value == null) {
                throw new ExecutionException(
                        "A value of type " + from + " cannot be converted to " + to + " without loss");
            }
            return value;
        });
    }

    private @Nullable Object convert(Column column, int row) {
        boolean finite = !from.isFloat() || Double.isFinite(column.getDouble(row));
        if (to instanceof IntegerType integer && from.isNumber()) {
            BigDecimal exact = finite ? Scaled.exact(from, column, row) : null;
            return exact != null && new BigDecimal(integer.wrap(exact.toBigInteger())).compareTo(exact) == 0
                    ? Scaled.stored(to, exact.toBigInteger())
                    : null;
        }
        try {
            Column result = lossy.apply(column.slice(row, row + 1));
            boolean rounded = to.isFloat()
                    && from.isNumber()
                    && finite
                    && (Double.isInfinite(result.getDouble(0))
                            || Scaled.exact(to, result, 0).compareTo(Scaled.exact(from, column, row)) != 0);
            return rounded ? null : result.value(0);
        } catch (ExecutionException doesNotFit) {
            return null;
        }
    }
}
