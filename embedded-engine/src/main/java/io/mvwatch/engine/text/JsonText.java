package io.mvwatch.engine.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.base.Utf8;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.Types;
import java.io.IOException;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses and prints JSON. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    private static final Bytes BYTE_ORDER_MARK = Bytes.of("\uFEFF");

    private JsonText() {}

    /** Null unless the whole text is one valid value. */
    public static @Nullable Json parse(Bytes text) {
        if (text.length() >= BYTE_ORDER_MARK.length()
                && text.slice(0, BYTE_ORDER_MARK.length()).equals(BYTE_ORDER_MARK)) {
            throw new UnsupportedException("JSON that starts with a byte order mark");
        }
        if (!Utf8.isWellFormed(text.array(), text.from(), text.length())) {
            return null;
        }
        try (JsonParser parser = FACTORY.createParser(text.array(), text.from(), text.length())) {
            Json value = parser.nextToken() == null ? null : read(parser);
            return parser.nextToken() == null ? value : null;
        } catch (StreamConstraintsException tooLarge) {
            throw new UnsupportedException("JSON of this size (" + tooLarge.getOriginalMessage() + ")");
        } catch (IOException invalid) {
            return null;
        }
    }

    /** The value without white space. */
    public static Bytes print(Json value) {
        StringColumnBuilder output = new StringColumnBuilder();
        write(value, output);
        output.endRow();
        return output.build().getBytes(0);
    }

    /** The value at the parser's current token. */
    static Json read(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isStructStart()) {
            List<String> names = new ArrayList<>();
            List<Json> items = new ArrayList<>();
            while (!parser.nextToken().isStructEnd()) {
                if (parser.currentToken() == JsonToken.FIELD_NAME) {
                    names.add(text(parser));
                } else {
                    items.add(read(parser));
                }
            }
            return new Json.Container(token == JsonToken.START_OBJECT, names, items);
        } else if (token.isNumeric()) {
            return number(parser);
        } else if (token.isBoolean()) {
            return new Json.Truth(parser.getBooleanValue());
        }
        return token == JsonToken.VALUE_STRING ? new Json.Text(text(parser)) : new Json.Null();
    }

    private static String text(JsonParser parser) throws IOException {
        String text = parser.getText();
        for (int index = 0; index < text.length(); index = text.offsetByCodePoints(index, 1)) {
            if (Character.getType(text.codePointAt(index)) == Character.SURROGATE) {
                throw new JsonParseException(parser, "Half of a surrogate pair");
            }
        }
        return text;
    }

    private static Json number(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
            if (Double.isInfinite(parser.getDoubleValue())) {
                throw new JsonParseException(parser, "A number past Float64");
            }
            return new Json.Real(parser.getDoubleValue());
        }
        BigInteger value = parser.getBigIntegerValue();
        if (value.bitLength() > (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
            throw new UnsupportedException("a JSON integer of over 64 bits");
        }
        return new Json.Whole(value);
    }

    private static void write(Json value, StringColumnBuilder output) {
        if (value instanceof Json.Container container) {
            output.write(container.isObject() ? '{' : '[');
            for (int index = 0; index < container.items().size(); index++) {
                output.write(index == 0 ? "" : ",");
                if (container.isObject()) {
                    writeString(container.names().get(index), output);
                    output.write(':');
                }
                write(container.items().get(index), output);
            }
            output.write(container.isObject() ? '}' : ']');
        } else if (value instanceof Json.Text text) {
            writeString(text.value(), output);
        } else if (value instanceof Json.Real real) {
            output.write(FloatText.format(real.value(), Types.FLOAT64));
        } else if (value instanceof Json.Whole whole) {
            output.write(whole.value().toString());
        } else {
            output.write(value instanceof Json.Truth truth ? String.valueOf(truth.value()) : "null");
        }
    }

    /** As in the JSON formats, but slashes stay bare. */
    private static void writeString(String text, StringColumnBuilder output) {
        output.write(ValueWriter.of(Types.STRING, StringColumn.of(text), TextForm.JSON, ZoneOffset.UTC)
                .text(0)
                .replace("\\/", "/"));
    }
}
