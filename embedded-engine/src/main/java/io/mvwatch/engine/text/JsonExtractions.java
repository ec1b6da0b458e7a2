package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The extraction for each type.
 *
 * @param strict whether a part that does not fit fails the whole, and a null is the default, as in a path of the JSON type
 */
record JsonExtractions(ZoneId session, boolean strict) {
    JsonExtraction to(DataType type) {
        JsonExtraction present = toPresent(type);
        if (!strict) {
            return type.isNullable() ? value -> value instanceof Json.Null ? value : present.from(value) : present;
        }
        return value -> {
            Object extracted = value instanceof Json.Null ? value : present.from(value);
            if (extracted == null) {
                throw ScalarParser.refusal(JsonText.print(value), type);
            }
            return extracted;
        };
    }

    private JsonExtraction toPresent(DataType given) {
        DataType type = given.unwrapped();
        if (type instanceof ArrayType array) {
            JsonExtraction elements = JsonExtraction.array(to(array.element()));
            return value -> strict
                            && value instanceof Json.Container list
                            && !list.isObject()
                            && list.items().isEmpty()
                    ? List.of()
                    : elements.from(value);
        } else if (type instanceof TupleType tuple && !given.isNullable()) {
            return tuple(tuple);
        } else if (type instanceof MapType map && map.key().unwrapped() == Types.STRING) {
            return JsonExtraction.entries(to(map.value()), true);
        } else if (type instanceof JsonType json) {
            JsonObjectReader reader = new JsonObjectReader(json, session);
            return value -> value instanceof Json.Container object && object.isObject() ? reader.read(object) : null;
        } else if (type instanceof DynamicType) {
            return new DynamicReader(JsonType.DEFAULT.nested(), session)::read;
        }
        return scalar(given);
    }

    private JsonExtraction scalar(DataType given) {
        DataType type = given.unwrapped();
        if (type == Types.STRING) {
            return value -> value instanceof Json.Null ? null : text(value);
        } else if (type instanceof FixedStringType) {
            ScalarParser padded = ScalarParser.of(type, ScalarParser.Mode.INPUT, session);
            return value -> value instanceof Json.Null ? null : padded.parse(text(value));
        } else if (type == Types.BOOL) {
            return value ->
                    JsonNumbers.from(value, Types.UINT8) instanceof Long number ? (Object) Math.min(1, number) : null;
        } else if (type.isInteger() || type.isFloat()) {
            return value -> JsonNumbers.from(value, type);
        } else if (type.isDate()
                || type.isDateTime()
                || type instanceof DecimalType
                || (strict && type instanceof EnumType)
                || List.of(Types.UUID, Types.IPV4, Types.IPV6).contains(type)) {
            ScalarParser parser = ScalarParser.of(type, ScalarParser.Mode.INPUT, session);
            return value -> parsed(value, type, parser);
        }
        throw new UnsupportedException("extracting " + given + " from JSON");
    }

    private static Bytes text(Json value) {
        return value instanceof Json.Text text ? Bytes.of(text.value()) : JsonText.print(value);
    }

    /** What is not plainly a value of the type, or plainly none, is declined: ClickHouse reads a prefix of some texts. */
    private static @Nullable Object parsed(Json value, DataType type, ScalarParser parser) {
        boolean isNumber = value instanceof Json.Whole || value instanceof Json.Real;
        if (!isNumber && !(value instanceof Json.Text)) {
            return null;
        } else if (value instanceof Json.Whole whole
                && type instanceof DateTimeType
                && whole.value().signum() >= 0
                && whole.value().bitLength() <= Integer.SIZE) {
            return whole.value().longValue();
        }
        Bytes text = text(value);
        Object parsed =
                !isNumber || type instanceof DecimalType || type instanceof EnumType ? parser.parse(text) : null;
        boolean plainlyNone = type instanceof EnumType
                || (!(type instanceof DecimalType) && text.toString().chars().noneMatch(Character::isDigit));
        if (parsed == null && !plainlyNone) {
            throw new UnsupportedException("extracting " + type + " from the JSON value " + JsonText.print(value));
        }
        return parsed;
    }

    private JsonExtraction tuple(TupleType type) {
        List<JsonExtraction> elements = type.elements().stream().map(this::to).toList();
        return value -> !(value instanceof Json.Container container)
                ? null
                : unlessAllMisfit(IntStream.range(0, elements.size())
                        .mapToObj(index -> {
                            Json item = container.isObject() && !type.names().isEmpty()
                                    ? container.member(type.names().get(index))
                                    : container.item(index + 1L);
                            return item == null
                                    ? strict ? new Json.Null() : null
                                    : elements.get(index).from(item);
                        })
                        .toList());
    }

    static @Nullable Object unlessAllMisfit(List<? extends @Nullable Object> values) {
        return values.stream().allMatch(Objects::isNull) ? null : values;
    }
}
