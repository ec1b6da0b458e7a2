package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads one value in the quoted form, such as {@code [(1,'a'),(2,NULL)]}. */
final class LiteralReader {
    private static final String DELIMITERS = ",:]}) \t\r\n";

    private final Bytes text;
    private final ZoneId session;
    private int position;

    LiteralReader(Bytes text, ZoneId session) {
        this.text = text;
        this.session = session;
    }

    @Nullable
    Object readAll(DataType type) {
        Object value = read(type);
        skipSpaces();
        if (position < text.length()) {
            throw ScalarParser.refusal(text, type);
        }
        return value;
    }

    private @Nullable Object read(DataType given) {
        DataType type = given.unwrapped();
        skipSpaces();
        if (position + 4 <= text.length()
                && text.slice(position, position + 4).toString().equalsIgnoreCase("NULL")) {
            position += 4;
            return null;
        } else if (type instanceof ArrayType array) {
            return list(type, '[', ']', index -> read(array.element()));
        } else if (type instanceof MapType map) {
            return list(type, '{', '}', index -> entry(map));
        } else if (type instanceof TupleType tuple) {
            return tuple(tuple);
        } else if (type instanceof JsonType json) {
            return new JsonObjectReader(json, session).read((Bytes) scalar(Types.STRING));
        } else if (type.isDynamicOrVariant()) {
            throw new UnsupportedException("reading " + type + " from text inside another type");
        }
        return scalar(type);
    }

    private List<@Nullable Object> tuple(TupleType type) {
        List<@Nullable Object> values = list(type, '(', ')', index -> {
            require(index < type.elements().size(), type);
            return read(type.elements().get(index));
        });
        require(values.size() == type.elements().size(), type);
        return values;
    }

    private List<@Nullable Object> entry(MapType type) {
        Object key = read(type.key());
        require(accept(':'), type);
        return Arrays.asList(key, read(type.value()));
    }

    private List<@Nullable Object> list(
            DataType type, char opening, char closing, IntFunction<@Nullable Object> element) {
        require(accept(opening), type);
        List<@Nullable Object> values = new ArrayList<>();
        while (!accept(closing)) {
            values.add(element.apply(values.size()));
            if (!accept(',')) {
                require(accept(closing), type);
                break;
            }
        }
        return values;
    }

    private Object scalar(DataType type) {
        boolean quoted = accept('\'');
        require(type.isDateTime() || type == Types.BOOL || quoted != type.isNumber(), type);
        int start = position;
        while (position < text.length()
                && (quoted
                        ? text.at(position) != '\'' || isDoubledQuote()
                        : DELIMITERS.indexOf(text.at(position)) < 0)) {
            position += quoted && (text.at(position) == '\\' || text.at(position) == '\'') ? 2 : 1;
        }
        require(quoted ? position < text.length() : position > start, type);
        Bytes token = quoted
                ? Escapes.unescape(withBackslashQuotes(text.slice(start, position++)))
                : text.slice(start, position);
        // A time without quotes is its stored number: seconds, or ticks.
        DataType written =
                quoted || !type.isDateTime() ? type : type instanceof DateTimeType ? Types.UINT32 : Types.INT64;
        Object value = ScalarParser.of(
                        written, written.equals(type) ? ScalarParser.Mode.INPUT : ScalarParser.Mode.CHECKED, session)
                .parse(token);
        if (value == null) {
            throw ScalarParser.refusal(token, type);
        }
        return value;
    }

    private boolean isDoubledQuote() {
        return position + 1 < text.length() && text.at(position + 1) == '\'';
    }

    private static Bytes withBackslashQuotes(Bytes token) {
        byte[] bytes = token.toArray();
        for (int index = 0; index < bytes.length; index += bytes[index] == '\\' ? 2 : 1) {
            if (bytes[index] == '\'') {
                bytes[index] = '\\';
            }
        }
        return Bytes.of(bytes);
    }

    private boolean accept(char expected) {
        skipSpaces();
        boolean found = position < text.length() && text.at(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private void skipSpaces() {
        while (position < text.length() && Character.isWhitespace(text.at(position))) {
            position++;
        }
    }

    private void require(boolean condition, DataType type) {
        if (!condition) {
            throw ScalarParser.refusal(text, type);
        }
    }
}
