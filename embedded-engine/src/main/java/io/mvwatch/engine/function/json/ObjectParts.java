package io.mvwatch.engine.function.json;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.VariantType;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The subcolumns of JSON, Dynamic and Variant, each as a function of the whole. */
public final class ObjectParts {
    private ObjectParts() {}

    /** {@code json.path}. */
    public static Bound path(DataType whole, String path) {
        JsonType type = (JsonType) whole.unwrapped();
        DataType declared = type.typedPaths().get(path);
        DataType result = declared == null ? type.dynamic() : whole.isNullable() ? declared.nullable() : declared;
        return ofObjects(result, object -> {
            TypedValue value = object.paths().get(path);
            return declared == null || value == null ? value : value.value();
        });
    }

    /** {@code json.^path}. */
    public static Bound subobject(DataType whole, String path) {
        JsonType inner = ((JsonType) whole.unwrapped()).under(path);
        return ofObjects(whole.isNullable() ? inner.nullable() : inner, object -> object.under(path));
    }

    /** The values that have exactly one type, and NULL or a default for the others. Empty if a Variant lacks the type. */
    public static Optional<Bound> ofType(DataType whole, DataType wanted) {
        if (wanted.isNullable()
                || wanted.isDynamicOrVariant()
                || (whole instanceof VariantType variant
                        && !variant.alternatives().contains(wanted))) {
            return Optional.empty();
        }
        return Optional.of(Kernels.perRow(
                wanted instanceof TupleType ? wanted : wanted.nullable(), (arguments, row, output) -> {
                    TypedValue value = ObjectColumn.typed(arguments.column(0), row);
                    output.appendValue(value.type().equals(wanted) ? value.value() : null);
                }));
    }

    /** A part of each element of an array. */
    public static Bound ofElements(Bound part) {
        return new Bound(
                new ArrayType(part.type()),
                arguments -> new ArrayColumn(
                        part.apply(arguments.arrays(0).elements()),
                        arguments.arrays(0).offsets()));
    }

    private static Bound ofObjects(DataType result, Function<JsonObject, @Nullable Object> part) {
        return Kernels.perRow(
                result,
                (arguments, row, output) -> output.appendValue(
                        arguments.column(0).value(row) instanceof JsonObject object ? part.apply(object) : null));
    }
}
