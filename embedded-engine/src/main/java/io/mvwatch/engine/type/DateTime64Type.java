package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Ticks of 10 to the power of {@code -scale} seconds since 1970. */
public record DateTime64Type(int scale, @Nullable String zone) implements DataType {
    public DateTime64Type {
        if (scale < 0 || scale > 9) {
            throw new ExecutionException("The scale of a DateTime64 is 0 to 9, not " + scale);
        }
    }

    public long ticksPerSecond() {
        return (long) Math.pow(10, scale);
    }

    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public String toString() {
        return "DateTime64(" + scale + (zone == null ? "" : ", " + TypeNames.string(zone)) + ")";
    }
}
