package io.mvwatch.engine.text;

import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Reads the JSON values of one Dynamic column. As in ClickHouse, a string or an array takes the first type by name that the column already has
 * and that fits it; only failing that is its type inferred.
 */
final class DynamicReader {
    private record Known(DataType type, JsonExtraction extraction) {}

    private final JsonType objects;
    private final ZoneId session;
    private final SortedMap<String, Known> known = new TreeMap<>();

    /** {@code objects} is the type that an object gets. */
    DynamicReader(JsonType objects, ZoneId session) {
        this.objects = objects;
        this.session = session;
    }

    TypedValue read(Json value) {
        if (value instanceof Json.Null) {
            return TypedValue.NULL;
        } else if (!(value instanceof Json.Text) && !(value instanceof Json.Container)) {
            DataType type = new JsonInference(objects).of(value);
            return new TypedValue(type, JsonNumbers.from(value, type));
        }
        Known chosen = choose(value);
        return TypedValue.of(
                chosen.type(), JsonExtraction.boxed(chosen.extraction().from(value)));
    }

    private Known choose(Json value) {
        for (Known candidate : known.values()) {
            if (fits(value, candidate.type())) {
                return candidate;
            }
        }
        DataType type = new JsonInference(objects).of(value);
        return known.computeIfAbsent(type.toString(), name -> new Known(type, extraction(type)));
    }

    private JsonExtraction extraction(DataType type) {
        if (type instanceof ArrayType array) {
            JsonExtraction element = extraction(array.element());
            return value -> value instanceof Json.Container list
                    ? list.items().stream().map(element::from).toList()
                    : value;
        }
        return type instanceof DynamicType
                ? new DynamicReader(objects, session)::read
                : new JsonExtractions(session, true).to(type);
    }

    /** Whether the value is one of the type without being converted. */
    private static boolean fits(Json value, DataType given) {
        DataType type = given.unwrapped();
        if (value instanceof Json.Null || type instanceof DynamicType) {
            return true;
        } else if (value instanceof Json.Container container) {
            return container.isObject()
                    ? type instanceof JsonType
                    : type instanceof ArrayType array
                            && container.items().stream().allMatch(item -> fits(item, array.element()));
        } else if (value instanceof Json.Text text) {
            return type == Types.STRING
                    || ((type.isDate() || type.isDateTime()) && TimeInference.fits(text.value(), type));
        } else if (value instanceof Json.Whole) {
            return type != Types.BOOL && type.isNumber() && JsonNumbers.from(value, type) != null;
        }
        return type == (value instanceof Json.Truth ? Types.BOOL : Types.FLOAT64);
    }
}
