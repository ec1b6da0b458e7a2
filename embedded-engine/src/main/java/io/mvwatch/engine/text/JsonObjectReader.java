package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the values of one column of the JSON type. The type of a path's value can depend on the rows before it. */
final class JsonObjectReader {
    private final JsonType type;
    private final ZoneId session;
    private final List<com.google.re2j.Pattern> skipped;
    private final Map<String, JsonExtraction> typed = new HashMap<>();
    private final Map<String, DynamicReader> dynamic = new HashMap<>();

    JsonObjectReader(JsonType type, ZoneId session) {
        this.type = type;
        this.session = session;
        try {
            this.skipped = type.skippedPatterns().stream()
                    .map(com.google.re2j.Pattern::compile)
                    .toList();
        } catch (com.google.re2j.PatternSyntaxException wrong) {
            throw new ExecutionException("A pattern in the type " + type + " is not a regular expression", wrong);
        }
    }

    JsonObject read(Bytes text) {
        return read(JsonText.parse(text), text);
    }

    JsonObject read(@Nullable Json value, Bytes text) {
        if (value instanceof Json.Container object && object.isObject()) {
            return read(object);
        } else if (value instanceof Json.Null) {
            return JsonObject.of(type, new TreeMap<>());
        }
        throw ScalarParser.refusal(text, type);
    }

    JsonObject read(Json.Container object) {
        SortedMap<String, TypedValue> paths = new TreeMap<>();
        collect("", object, paths);
        return JsonObject.of(type, paths);
    }

    private void collect(String prefix, Json.Container object, Map<String, TypedValue> paths) {
        for (int index = 0; index < object.items().size(); index++) {
            String path = prefix + object.names().get(index);
            Json item = object.items().get(index);
            DataType declared = type.typedPaths().get(path);
            if (isSkipped(path)) {
                continue;
            }
            if (item instanceof Json.Container inner
                    && inner.isObject()
                    && (declared == null || !type.under(path).typedPaths().isEmpty())) {
                collect(path + ".", inner, paths);
            } else if ((declared != null || !(item instanceof Json.Null))
                    && paths.put(path, value(path, declared, item)) != null) {
                throw new ExecutionException("A JSON object has the path " + path + " twice");
            }
        }
    }

    private TypedValue value(String path, @Nullable DataType declared, Json item) {
        if (declared == null) {
            return dynamic.computeIfAbsent(path, first -> new DynamicReader(type.nested(), session))
                    .read(item);
        }
        return TypedValue.of(
                declared,
                JsonExtraction.boxed(
                        typed.computeIfAbsent(path, first -> new JsonExtractions(session, true).to(declared))
                                .from(item)));
    }

    private boolean isSkipped(String path) {
        return (!type.skippedPaths().isEmpty()
                        && type.skippedPaths().stream()
                                .anyMatch(skip -> path.equals(skip) || path.startsWith(skip + ".")))
                || (!skipped.isEmpty()
                        && skipped.stream()
                                .anyMatch(pattern -> pattern.matcher(path).find()));
    }
}
