package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions from and to JSON, Dynamic and Variant. */
record ObjectCasts(Casts casts) {
    /** Each value is converted from its own type, and NULL becomes the target's default. */
    UnaryOperator<Column> fromTyped(DataType from, DataType to) {
        if (to instanceof DynamicType) {
            return UnaryOperator.identity();
        } else if (to instanceof VariantType wider) {
            if (!(from instanceof VariantType narrower) || !wider.alternatives().containsAll(narrower.alternatives())) {
                throw ScalarCasts.unsupported(from, to);
            }
            return UnaryOperator.identity();
        }
        if (from instanceof VariantType variant) {
            variant.alternatives().forEach(alternative -> casts.between(alternative, to));
        }
        return column -> {
            @Nullable Object[] values = new Object[column.size()];
            ObjectColumn.rowsByType(column).forEach((type, rows) -> {
                if (type != Types.NOTHING) {
                    Column converted = convert(ObjectColumn.unwrap(column, type, rows), type, to);
                    for (int index = 0; index < rows.size(); index++) {
                        values[rows.get(index)] = converted.value(index);
                    }
                }
            });
            return ColumnMaps.rows(to, (same, row) -> values[row]).apply(column);
        };
    }

    private Column convert(Column values, DataType from, DataType to) {
        try {
            return casts.between(from, to).apply(values);
        } catch (ExecutionException failed) {
            // Whether ClickHouse fails or gives NULL then depends on the pair of types.
            throw to.isNullable() ? ScalarCasts.unsupported(from, to) : failed;
        }
    }

    UnaryOperator<Column> toTyped(DataType source, DataType to) {
        DataType from = source.plain().unwrapped();
        if (to instanceof VariantType variant
                && from == Types.STRING
                && casts.accuracy() != Casts.Accuracy.AS_COMMON_TYPE) {
            ValueReader reader = ValueReader.of(to, TextForm.PLAIN, casts.session());
            return ColumnMaps.rows(
                    variant, (column, row) -> column.isNull(row) ? null : reader.value(column.getBytes(row)));
        }
        DataType held = to instanceof VariantType variant
                ? variant.alternativeFor(from)
                        .orElseThrow(() -> new ExecutionException("Cannot convert " + source + " to " + to))
                : source instanceof LowCardinalityType ? new LowCardinalityType(from) : from;
        return ColumnMaps.rows(
                to, (column, row) -> column.isNull(row) ? null : new TypedValue(held, column.value(row)));
    }

    /** Maps, named tuples and other JSON types pass through their text. */
    UnaryOperator<Column> toJson(DataType from, JsonType to) {
        if (!from.isString()
                && !(from instanceof JsonType)
                && !(from instanceof MapType)
                && !(from instanceof TupleType tuple && !tuple.names().isEmpty())) {
            throw new ExecutionException("Cannot convert " + from + " to " + to);
        }
        return column -> {
            ValueReader reader = ValueReader.of(to, TextForm.PLAIN, casts.session());
            ValueWriter writer =
                    ValueWriter.of(from, column, from.isString() ? TextForm.PLAIN : TextForm.JSON, casts.session());
            return ColumnMaps.rows(to, (same, row) -> reader.value(writer.bytes(row)))
                    .apply(column);
        };
    }
}
