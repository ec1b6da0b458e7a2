package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads values of one type as an input format does. A NULL for a type that has none gives its default. */
@FunctionalInterface
public interface ValueReader {
    /** The value in the form of {@code Column.value}; throws {@link ExecutionException} if the text is not one. */
    @Nullable
    Object value(Bytes text);

    default void read(Bytes text, ColumnBuilder output) {
        output.appendValue(value(text));
    }

    /** For CSV the text is one cell without its quotes; for the other forms it is as it was written. */
    static ValueReader of(DataType type, TextForm form, ZoneId session) {
        DataType plain = type.plain();
        if (plain.unwrapped().layout() == Layout.OBJECT && form != TextForm.JSON) {
            return ObjectParsers.of(plain.unwrapped(), form, session);
        }
        Bytes absent = Bytes.of("\\N");
        ValueReader whole = whole(plain.unwrapped(), session);
        boolean isEscaped = plain.unwrapped().isString() || plain.unwrapped() instanceof EnumType;
        return switch (form) {
            case PLAIN -> whole;
            case ESCAPED -> text -> text.equals(absent) ? null : whole.value(isEscaped ? Escapes.unescape(text) : text);
            case CSV ->
                text -> text.equals(absent) || (text.length() == 0 && plain != Types.STRING) ? null : whole.value(text);
            case QUOTED -> text -> new LiteralReader(text, session).readAll(plain);
            case JSON -> text -> new JsonValueReader(session).read(plain, text);
        };
    }

    private static ValueReader whole(DataType type, ZoneId session) {
        if (type.layout() == Layout.ARRAY || type.layout() == Layout.TUPLE || type.layout() == Layout.OBJECT) {
            return text -> new LiteralReader(text, session).readAll(type);
        }
        ScalarParser parser = ScalarParser.of(type, ScalarParser.Mode.INPUT, session);
        return text -> {
            Object value = parser.parse(text);
            if (value == null) {
                throw ScalarParser.refusal(text, type);
            }
            return value;
        };
    }
}
