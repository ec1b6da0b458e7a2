package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of a Dynamic or a Variant: its type, and itself in the form of {@link Column#value}. */
public record TypedValue(DataType type, @Nullable Object value) {
    public static final TypedValue NULL = new TypedValue(Types.NOTHING, null);

    /** A value as a reader gives it, in which null at any depth stands for a default. */
    public static TypedValue of(DataType type, @Nullable Object value) {
        return new TypedValue(
                type,
                value == null || value instanceof List
                        ? Columns.constant(type, value, 1).value(0)
                        : value);
    }

    public boolean isNull() {
        return type == Types.NOTHING;
    }

    /** The value as a flat column of one row. */
    public Column column() {
        return Columns.constant(type, value, 1).flat();
    }
}
