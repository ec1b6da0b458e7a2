package io.mvwatch.engine.column;

import io.mvwatch.engine.type.JsonType;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** A value of the JSON type: the value at each dotted path. */
public record JsonObject(SortedMap<String, TypedValue> paths) {
    /** An object of these paths, with defaults for the typed paths that are not among them. It takes over the map. */
    public static JsonObject of(JsonType type, SortedMap<String, TypedValue> paths) {
        type.typedPaths()
                .forEach((path, declared) -> paths.computeIfAbsent(path, absent -> TypedValue.of(declared, null)));
        return new JsonObject(Collections.unmodifiableSortedMap(paths));
    }

    /** The object under a path. */
    public JsonObject under(String path) {
        SortedMap<String, TypedValue> inner = new TreeMap<>();
        paths.subMap(path + ".", path + "/")
                .forEach((name, value) -> inner.put(name.substring(path.length() + 1), value));
        return new JsonObject(inner);
    }
}
