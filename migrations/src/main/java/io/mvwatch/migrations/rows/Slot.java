package io.mvwatch.migrations.rows;

import java.util.List;
import java.util.stream.Stream;

/** A place for one value: a column, and the keys that lead to it if the column is a Map or holds JSON. */
record Slot(String column, List<String> path) {
    /** The key that stands for every element of an array. */
    static final String ELEMENT = "[]";

    Slot element() {
        return at(List.of(ELEMENT));
    }

    Slot at(List<String> keys) {
        return new Slot(column, Stream.concat(path.stream(), keys.stream()).toList());
    }
}
