package io.mvwatch.engine.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a JSON value as the JSONEachRow format does. */
public final class JsonValueReader {
    private static final JsonFactory JSON = new JsonFactory();

    private final ZoneId session;
    private final IdentityHashMap<JsonType, JsonObjectReader> objectReaders = new IdentityHashMap<>();

    public JsonValueReader(ZoneId session) {
        this.session = session;
    }

    /** Reads the value at the parser's current token, in the form of {@code Column.value}, and stops on its last token. */
    public @Nullable Object read(DataType given, JsonParser parser) throws IOException {
        DataType type = given.unwrapped();
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (token == null || token.isStructEnd()) {
            throw new ExecutionException("A JSON value of type " + type + " is missing");
        } else if (type.layout() == Layout.OBJECT) {
            return object(type, JsonText.read(parser));
        } else if (token.isScalarValue()) {
            return scalar(type, token, parser.getText());
        } else if (type instanceof TupleType tuple) {
            return token == JsonToken.START_ARRAY ? positional(tuple, parser) : named(tuple, parser);
        } else if (type instanceof ArrayType array && token == JsonToken.START_ARRAY) {
            List<@Nullable Object> values = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                values.add(read(array.element(), parser));
            }
            return values;
        } else if (type instanceof MapType map && token == JsonToken.START_OBJECT) {
            return entries(map, parser);
        } else if (type == Types.STRING) {
            throw new UnsupportedException("reading a JSON object or array into a String column");
        }
        throw new ExecutionException(
                "Cannot parse a JSON " + (token == JsonToken.START_ARRAY ? "array" : "object") + " as " + type);
    }

    @Nullable
    Object read(DataType type, Bytes text) {
        try (JsonParser parser = JSON.createParser(text.array(), text.from(), text.length())) {
            parser.nextToken();
            Object value = read(type, parser);
            if (parser.nextToken() != null) {
                throw ScalarParser.refusal(text, type);
            }
            return value;
        } catch (IOException malformed) {
            throw new ExecutionException("'" + text + "' is not JSON", malformed);
        }
    }

    private @Nullable Object object(DataType type, Json value) {
        if (type instanceof JsonType json) {
            JsonObjectReader reader = objectReaders.computeIfAbsent(json, first -> new JsonObjectReader(json, session));
            return value instanceof Json.Container object && object.isObject()
                    ? reader.read(object)
                    : reader.read(value, JsonText.print(value));
        } else if (type instanceof DynamicType && !(value instanceof Json.Container)) {
            return new DynamicReader(JsonType.DEFAULT, session).read(value);
        }
        throw new UnsupportedException("choosing the type of a JSON " + value.kind() + " in " + type);
    }

    private @Nullable Object scalar(DataType type, JsonToken token, String text) {
        if (token.isBoolean() && type.isNumber()) {
            return plain(type, token == JsonToken.VALUE_TRUE ? "1" : "0");
        }
        // An unquoted number is the stored value: days, seconds or ticks.
        if (token.isNumeric() && (type == Types.DATE || type.isDateTime())) {
            return plain(
                    type == Types.DATE ? Types.UINT16 : type instanceof DateTimeType ? Types.UINT32 : Types.INT64,
                    text);
        }
        return plain(type, text);
    }

    private @Nullable Object plain(DataType type, String text) {
        return ValueReader.of(type, TextForm.PLAIN, session).value(Bytes.of(text));
    }

    private List<List<@Nullable Object>> entries(MapType type, JsonParser parser) throws IOException {
        List<List<@Nullable Object>> entries = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            Object key = plain(type.key(), parser.currentName());
            parser.nextToken();
            entries.add(Arrays.asList(key, read(type.value(), parser)));
        }
        return entries;
    }

    private List<@Nullable Object> positional(TupleType type, JsonParser parser) throws IOException {
        List<@Nullable Object> values = new ArrayList<>();
        for (DataType element : type.elements()) {
            parser.nextToken();
            values.add(read(element, parser));
        }
        if (parser.nextToken() != JsonToken.END_ARRAY) {
            throw new ExecutionException("A JSON array has more elements than " + type);
        }
        return values;
    }

    private List<@Nullable Object> named(TupleType type, JsonParser parser) throws IOException {
        if (type.names().isEmpty()) {
            throw new ExecutionException("Cannot parse a JSON object as " + type);
        }
        List<@Nullable Object> values =
                new ArrayList<>(Collections.nCopies(type.elements().size(), null));
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            int index = type.names().indexOf(parser.currentName());
            parser.nextToken();
            if (index < 0) {
                parser.skipChildren();
            } else {
                values.set(index, read(type.elements().get(index), parser));
            }
        }
        return values;
    }
}
