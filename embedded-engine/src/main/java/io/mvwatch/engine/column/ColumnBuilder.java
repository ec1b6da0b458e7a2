package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import org.jspecify.annotations.Nullable;

/**
 * Collects a flat column row by row. The typed appenders also work under Nullable; one that does
 * not fit the layout is a programming error.
 */
public interface ColumnBuilder {
    /** An empty builder for values of a type. */
    static ColumnBuilder of(DataType type) {
        DataType value = type.unwrapped();
        return switch (type.layout()) {
            case LONG ->
                new LongColumnBuilder(
                        value instanceof EnumType names ? names.members().get(0).value() : 0);
            case DOUBLE -> new DoubleColumnBuilder();
            case BYTES ->
                new StringColumnBuilder(
                        value instanceof FixedStringType fixed ? fixed.length() : value == Types.STRING ? 0 : 16);
            case WIDE, STATE, OBJECT -> new ObjectColumnBuilder(value);
            case NULLABLE -> new NullableColumnBuilder(of(value));
            case ARRAY -> new ArrayColumnBuilder(of(Types.elementOf(value)));
            case TUPLE ->
                new TupleColumnBuilder(((TupleType) value)
                        .elements().stream().map(ColumnBuilder::of).toList());
        };
    }

    int size();

    Column build();

    /** Copies one row of a column of the same type; under Nullable, also of the inner type. */
    void append(Column column, int row);

    /** Appends the type's default value, which is NULL under Nullable. */
    void appendDefault();

    /** Appends a value in the form of {@link Column#value}; null gives the default. */
    void appendValue(@Nullable Object value);

    default void appendAll(Column column) {
        Column flat = column.flat();
        for (int row = 0; row < flat.size(); row++) {
            append(flat, row);
        }
    }

    default void appendLong(long value) {
        appendValue(value);
    }

    default void appendDouble(double value) {
        appendValue(value);
    }

    default void appendBytes(byte[] bytes, int from, int to) {
        appendValue(new Bytes(bytes, from, to));
    }

    default void appendBytes(Bytes bytes) {
        appendBytes(bytes.array(), bytes.from(), bytes.to());
    }

    default void appendString(String text) {
        appendBytes(Bytes.of(text));
    }
}
