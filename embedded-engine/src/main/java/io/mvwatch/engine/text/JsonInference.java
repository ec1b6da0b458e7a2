package io.mvwatch.engine.text;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Types;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The type that ClickHouse infers for a JSON value; {@code objects} is that of an object. */
record JsonInference(JsonType objects) {
    private static final Set<DataType> NUMBERS = Set.of(Types.BOOL, Types.INT64, Types.UINT64, Types.FLOAT64);
    private static final List<DataType> TEXTS =
            List.of(Types.DATE, Types.DATETIME, TimeInference.PRECISE, Types.STRING);

    DataType of(Json value) {
        if (value instanceof Json.Container container) {
            return container.isObject() ? objects : new ArrayType(element(container.items()));
        } else if (value instanceof Json.Text text) {
            return TimeInference.typeOf(text.value());
        } else if (value instanceof Json.Whole whole) {
            return whole.value().bitLength() < Long.SIZE ? Types.INT64 : Types.UINT64;
        }
        return value instanceof Json.Truth ? Types.BOOL : Types.FLOAT64;
    }

    /** The type that all items share, or else Dynamic. */
    private DataType element(List<Json> items) {
        List<Json> present =
                items.stream().filter(item -> !(item instanceof Json.Null)).toList();
        Set<DataType> types = present.stream().map(this::of).collect(Collectors.toSet());
        if (types.isEmpty()) {
            return Types.STRING.nullable();
        } else if (types.equals(Set.of(objects))) {
            return present.size() < items.size() ? objects.nullable() : objects;
        } else if (types.stream().allMatch(ArrayType.class::isInstance)) {
            DataType inner = element(present.stream()
                    .flatMap(list -> ((Json.Container) list).items().stream())
                    .toList());
            return inner instanceof DynamicType && !types.contains(new ArrayType(inner)) ? inner : new ArrayType(inner);
        } else if (NUMBERS.containsAll(types)) {
            return number(types, present);
        } else if (TEXTS.containsAll(types)) {
            return Collections.max(types, Comparator.comparingInt(TEXTS::indexOf))
                    .nullable();
        } else if (types.equals(Set.of(Types.BOOL, Types.STRING))) {
            return Types.STRING.nullable();
        } else if (types.contains(Types.BOOL) && types.stream().anyMatch(type -> type.isDate() || type.isDateTime())) {
            throw new UnsupportedException("inferring the type of a JSON array of truth values and dates");
        }
        return DynamicType.DEFAULT;
    }

    private static DataType number(Set<DataType> types, List<Json> items) {
        if (types.contains(Types.FLOAT64)) {
            return Types.FLOAT64.nullable();
        } else if (types.contains(Types.UINT64)) {
            return items.stream()
                            .anyMatch(item -> item instanceof Json.Whole whole
                                    && whole.value().signum() < 0)
                    ? DynamicType.DEFAULT
                    : Types.UINT64.nullable();
        }
        return (types.contains(Types.INT64) ? Types.INT64 : Types.BOOL).nullable();
    }
}
