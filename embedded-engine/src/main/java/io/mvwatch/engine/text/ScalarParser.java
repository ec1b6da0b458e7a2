package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads the whole of a text as one value of a type that has no parts. */
@FunctionalInterface
public interface ScalarParser {
    /** Who is reading: ClickHouse's readers differ at the edges. */
    enum Mode {
        /** An input format, or a value inside an array or a tuple. */
        INPUT,
        /** CAST and the plain conversion functions: integers wrap around. */
        CAST,
        /** CAST to Nullable and the accurate casts: an integer out of range fails. */
        CHECKED,
        /** The OrNull and OrZero functions: as checked, and times have only the basic layouts. */
        BASIC
    }

    /** The value in the form of {@code Column.value}, or null if the text is not one. */
    @Nullable
    Object parse(Bytes text);

    static ScalarParser of(DataType type, Mode mode, ZoneId session) {
        return ScalarParsers.of(type, mode, session);
    }

    /** The error for a text that {@link #parse} turned down. */
    static ExecutionException refusal(Bytes text, DataType type) {
        int shown = Math.min(text.length(), 100);
        return new ExecutionException(
                "Cannot parse '" + text.slice(0, shown) + (shown < text.length() ? "...'" : "'") + " as " + type);
    }
}
