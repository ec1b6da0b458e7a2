package io.mvwatch.engine.type;

import org.jspecify.annotations.Nullable;

/** Seconds since 1970. Without a {@code zone} it is read and printed in the session's. */
public record DateTimeType(@Nullable String zone) implements DataType {
    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public String toString() {
        return zone == null ? "DateTime" : "DateTime(" + TypeNames.string(zone) + ")";
    }
}
