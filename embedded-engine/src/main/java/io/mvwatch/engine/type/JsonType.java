package io.mvwatch.engine.type;

import io.mvwatch.engine.sql.Quoting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A JSON object, held as a value for each dotted path. A typed path always has a value, of its declared type; every other path is Dynamic.
 * The two limits only say how ClickHouse stores a column.
 */
public record JsonType(
        int maxDynamicTypes,
        int maxDynamicPaths,
        SortedMap<String, DataType> typedPaths,
        SortedSet<String> skippedPaths,
        List<String> skippedPatterns)
        implements DataType {
    private static final int DEFAULT_MAX_PATHS = 1024;
    public static final JsonType DEFAULT = withLimits(DynamicType.DEFAULT_MAX_TYPES, DEFAULT_MAX_PATHS);

    public JsonType {
        typedPaths = Collections.unmodifiableSortedMap(new TreeMap<>(typedPaths));
        skippedPaths = Collections.unmodifiableSortedSet(new TreeSet<>(skippedPaths));
        skippedPatterns = List.copyOf(skippedPatterns);
    }

    public static JsonType withLimits(int maxDynamicTypes, int maxDynamicPaths) {
        return new JsonType(maxDynamicTypes, maxDynamicPaths, new TreeMap<>(), new TreeSet<>(), List.of());
    }

    /** The type of a path that is not typed. */
    public DynamicType dynamic() {
        return new DynamicType(maxDynamicTypes);
    }

    /** The type of an object inside an array. */
    public JsonType nested() {
        return withLimits(maxDynamicTypes / 2, maxDynamicPaths / 4);
    }

    /** The type of the object under a path, as {@code json.^path} gives it. */
    public JsonType under(String path) {
        SortedMap<String, DataType> inner = new TreeMap<>();
        typedPaths
                .subMap(path + ".", path + "/")
                .forEach((name, type) -> inner.put(name.substring(path.length() + 1), type));
        return new JsonType(maxDynamicTypes, maxDynamicPaths, inner, skippedPaths, skippedPatterns);
    }

    @Override
    public Layout layout() {
        return Layout.OBJECT;
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        if (maxDynamicTypes != DynamicType.DEFAULT_MAX_TYPES) {
            parts.add("max_dynamic_types=" + maxDynamicTypes);
        }
        if (maxDynamicPaths != DEFAULT_MAX_PATHS) {
            parts.add("max_dynamic_paths=" + maxDynamicPaths);
        }
        typedPaths.forEach((path, type) -> parts.add(quoted(path) + " " + type));
        skippedPaths.forEach(path -> parts.add("SKIP " + quoted(path)));
        skippedPatterns.forEach(pattern -> parts.add("SKIP REGEXP " + TypeNames.string(pattern)));
        return parts.isEmpty() ? "JSON" : "JSON(" + String.join(", ", parts) + ")";
    }

    private static String quoted(String path) {
        return path.equalsIgnoreCase("skip") ? Quoting.backquoted(path) : TypeNames.identifier(path);
    }
}
