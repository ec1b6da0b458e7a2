package io.mvwatch.engine.function.json;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a JSON value into a boxed value of one type, or into null where it does not fit. A null that fits stays a {@link Json.Null}. */
interface Extraction {
    @Nullable
    Object from(Json value);

    static Extraction to(DataType type) {
        Extraction present = toPresent(type);
        return type.isNullable() ? value -> value instanceof Json.Null ? value : present.from(value) : present;
    }

    /** What a column takes for the result of an extraction. */
    static @Nullable Object boxed(@Nullable Object extracted) {
        if (extracted instanceof List<?> items) {
            return items.stream().map(Extraction::boxed).toList();
        }
        return extracted instanceof Json.Null ? null : extracted;
    }

    private static Extraction toPresent(DataType given) {
        DataType type = given.unwrapped();
        if (type == Types.STRING) {
            return value -> value instanceof Json.Text text
                    ? Bytes.of(text.value())
                    : value instanceof Json.Null ? null : JsonText.print(value);
        } else if (type == Types.BOOL) {
            return value -> NumberExtraction.from(value, Types.UINT8) instanceof Long number
                    ? (Object) Math.min(1, number)
                    : null;
        } else if (type.isNativeInteger() || type.isFloat()) {
            return value -> NumberExtraction.from(value, type);
        } else if (type instanceof ArrayType array) {
            return array(to(array.element()));
        } else if (type instanceof TupleType tuple && !given.isNullable()) {
            return tuple(tuple);
        } else if (type instanceof MapType map && map.key().unwrapped() == Types.STRING) {
            return entries(to(map.value()), true);
        }
        throw new UnsupportedException("extracting " + given + " from JSON");
    }

    /** The members of an object as pairs. Those that do not fit get a default, or are left out. */
    static Extraction entries(Extraction member, boolean keepsMisfits) {
        return value -> value instanceof Json.Container object && object.isObject()
                ? IntStream.range(0, object.names().size())
                        .mapToObj(index -> Arrays.<@Nullable Object>asList(
                                Bytes.of(object.names().get(index)),
                                member.from(object.items().get(index))))
                        .filter(pair -> keepsMisfits || pair.get(1) != null)
                        .toList()
                : null;
    }

    static Extraction array(Extraction element) {
        return value -> value instanceof Json.Container array && !array.isObject()
                ? unlessAllMisfit(array.items(), (index, item) -> element.from(item))
                : null;
    }

    private static Extraction tuple(TupleType type) {
        List<Extraction> elements = type.elements().stream().map(Extraction::to).toList();
        return value -> !(value instanceof Json.Container container)
                ? null
                : unlessAllMisfit(elements, (index, element) -> {
                    Json item = container.isObject() && !type.names().isEmpty()
                            ? container.member(type.names().get(index))
                            : container.item(index + 1L);
                    return item == null ? null : element.from(item);
                });
    }

    private static <T> @Nullable Object unlessAllMisfit(
            List<T> parts, BiFunction<Integer, T, @Nullable Object> extract) {
        List<@Nullable Object> values = new ArrayList<>();
        parts.forEach(part -> values.add(extract.apply(values.size(), part)));
        return values.stream().allMatch(Objects::isNull) ? null : values;
    }
}
