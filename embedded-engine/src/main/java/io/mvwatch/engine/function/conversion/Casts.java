package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Conversions between any two types: the wrappers and containers here, their contents in {@link ScalarCasts}. */
record Casts(Accuracy accuracy, ZoneId session) {
    /** What happens to a value that the target cannot hold. */
    enum Accuracy {
        /** It wraps around or loses digits, as in CAST and in an insert. */
        LOSSY,
        /** It fails, as in accurateCast. */
        EXACT,
        /** It becomes NULL; the target is Nullable. */
        EXACT_OR_NULL,
        /** The target is the common type of several values, so each fits; a string stays one in a Variant. */
        AS_COMMON_TYPE
    }

    /** The conversion takes a flat column and gives one. */
    UnaryOperator<Column> between(DataType source, DataType target) {
        DataType from = source.plain();
        DataType to = target.plain();
        if (from.equals(to)) {
            return UnaryOperator.identity();
        } else if (from == Types.NOTHING || from.equals(Types.NULL)) {
            return column -> {
                if (from.isNullable() && !to.isNullable() && !to.isDynamicOrVariant() && column.size() > 0) {
                    throw nullRefused(to);
                }
                return Columns.defaults(to, column.size()).flat();
            };
        } else if (from.isDynamicOrVariant()) {
            return new ObjectCasts(this).fromTyped(from, to);
        } else if (to.isDynamicOrVariant()) {
            return new ObjectCasts(this).toTyped(source, to);
        } else if (from.isNullable()) {
            return fromNullable(between(from.unwrapped(), to), to);
        } else if (to.isNullable()) {
            return toNullable(from, to.unwrapped());
        } else if (to instanceof JsonType json) {
            return new ObjectCasts(this).toJson(from, json);
        } else if (from instanceof JsonType && to != Types.STRING) {
            throw to instanceof TupleType
                    ? ScalarCasts.unsupported(from, to)
                    : new ExecutionException("Cannot convert " + from + " to " + to);
        } else if (to.layout() == Layout.ARRAY || to.layout() == Layout.TUPLE) {
            return toContainer(from, to);
        }
        ScalarCasts scalars = new ScalarCasts(session);
        return accuracy == Accuracy.LOSSY ? scalars.between(from, to) : new ExactCast(from, to, scalars).orFail();
    }

    private static UnaryOperator<Column> fromNullable(UnaryOperator<Column> values, DataType to) {
        return column -> {
            int[] present = Rows.where(((NullableColumn) column).nulls(), false);
            if (present.length == column.size()) {
                return values.apply(column.withoutNulls());
            } else if (!to.isNullable()) {
                throw nullRefused(to);
            }
            int[] positions = new int[column.size()];
            Arrays.fill(positions, -1);
            for (int index = 0; index < present.length; index++) {
                positions[present[index]] = index;
            }
            return Columns.takeOrDefault(to, values.apply(column.withoutNulls().take(present)), positions);
        };
    }

    private static ExecutionException nullRefused(DataType to) {
        return new ExecutionException("Cannot convert NULL to " + to + ", which is not Nullable");
    }

    private UnaryOperator<Column> toNullable(DataType from, DataType to) {
        ScalarCasts scalars = new ScalarCasts(session);
        if (from.isString()
                && to != Types.STRING
                && !(to instanceof JsonType)
                && (accuracy == Accuracy.EXACT_OR_NULL || !(to instanceof EnumType))) {
            return scalars.parsing(from, to.nullable(), ScalarParser.Mode.CHECKED);
        } else if (accuracy == Accuracy.EXACT_OR_NULL && !from.equals(to)) {
            return new ExactCast(from, to, scalars).orNull();
        }
        UnaryOperator<Column> values = between(from, to);
        return column -> NullableColumn.wrap(values.apply(column));
    }

    private UnaryOperator<Column> toContainer(DataType from, DataType to) {
        if (from == Types.STRING && !(to instanceof MapType)) {
            ValueReader reader = ValueReader.of(to, TextForm.PLAIN, session);
            return column -> {
                ColumnBuilder output = ColumnBuilder.of(to);
                for (int row = 0; row < column.size(); row++) {
                    reader.read(column.getBytes(row), output);
                }
                return output.build();
            };
        } else if (from instanceof TupleType source && to instanceof TupleType target) {
            return betweenTuples(source, target);
        } else if (from instanceof TupleType source
                && to instanceof MapType target
                && source.elements().size() == 2) {
            return zip(source, target);
        } else if (from.layout() != Layout.ARRAY || to.layout() != Layout.ARRAY) {
            throw new ExecutionException("Cannot convert " + from + " to " + to);
        }
        boolean byPosition = from instanceof MapType || to instanceof MapType;
        DataType element = Types.elementOf(from);
        UnaryOperator<Column> elements = between(
                byPosition && element instanceof TupleType entry ? new TupleType(entry.elements()) : element,
                Types.elementOf(to));
        return column ->
                new ArrayColumn(elements.apply(((ArrayColumn) column).elements()), ((ArrayColumn) column).offsets());
    }

    private UnaryOperator<Column> zip(TupleType from, MapType to) {
        UnaryOperator<Column> lists =
                between(from, new TupleType(List.of(new ArrayType(to.key()), new ArrayType(to.value()))));
        return column -> {
            TupleColumn pair = (TupleColumn) lists.apply(column);
            ArrayColumn keys = (ArrayColumn) pair.element(0);
            ArrayColumn values = (ArrayColumn) pair.element(1);
            if (!Arrays.equals(keys.offsets(), values.offsets())) {
                throw new ExecutionException("A Map needs as many keys as values");
            }
            return new ArrayColumn(
                    new TupleColumn(
                            List.of(keys.elements(), values.elements()),
                            keys.elements().size()),
                    keys.offsets());
        };
    }

    /** Elements match by name if both tuples have names, and those that the source lacks take their default. */
    private UnaryOperator<Column> betweenTuples(TupleType from, TupleType to) {
        boolean byName = !from.names().isEmpty() && !to.names().isEmpty();
        if (!byName && from.elements().size() != to.elements().size()) {
            throw new ExecutionException("Cannot convert " + from + " to " + to + ", which has another size");
        }
        List<Function<TupleColumn, Column>> elements = new ArrayList<>();
        for (int index = 0; index < to.elements().size(); index++) {
            DataType type = to.elements().get(index);
            int source = byName ? from.names().indexOf(to.names().get(index)) : index;
            if (source < 0) {
                elements.add(tuples -> Columns.defaults(type, tuples.size()).flat());
            } else {
                UnaryOperator<Column> cast = between(from.elements().get(source), type);
                elements.add(tuples -> cast.apply(tuples.element(source)));
            }
        }
        return column -> new TupleColumn(
                elements.stream()
                        .map(element -> element.apply((TupleColumn) column))
                        .toList(),
                column.size());
    }
}
