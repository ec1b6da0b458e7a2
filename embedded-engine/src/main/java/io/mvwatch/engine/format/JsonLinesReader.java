package io.mvwatch.engine.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.column.PartialBlockBuilder;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.JsonValueReader;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object for each row; the objects may also stand in an array. */
final class JsonLinesReader {
    private static final JsonFactory JSON = new JsonFactory();

    private final byte[] data;
    private final Header header;
    private final JsonValueReader values;
    private final PartialBlockBuilder builder;

    JsonLinesReader(byte[] data, Header header, ZoneId zone) {
        this.data = data;
        this.header = header;
        this.values = new JsonValueReader(zone);
        this.builder = new PartialBlockBuilder(header.columns());
    }

    PartialBlock read() {
        try (JsonParser parser = JSON.createParser(data)) {
            try {
                readRows(parser);
            } catch (JsonProcessingException malformed) {
                throw refusal(malformed, parser).at(place(parser.currentLocation()));
            }
            return builder.build();
        } catch (IOException undecodable) {
            throw new ExecutionException(
                    "The text is not UTF-8; save it as such. " + undecodable.getMessage(), undecodable);
        }
    }

    private EngineException refusal(JsonProcessingException malformed, JsonParser parser) {
        String cause = String.valueOf(malformed.getOriginalMessage())
                .replaceFirst("(?s)( \\((start marker|for) .*|: enable .*)", "");
        // ClickHouse reads more than strict JSON: commas between rows, nan, a plus sign, raw control characters.
        boolean clickHouseMayRead = (parser.getParsingContext().inRoot() && cause.contains("','"))
                || cause.matches(
                        "(?s).*(Non-standard token|plus sign|Leading zeroes|CTRL-CHAR|'nan'|'inf'|character escape).*");
        return clickHouseMayRead && !header.savedByPeople()
                ? new UnsupportedException("input that is not strict JSON")
                : new ExecutionException("This is not JSON: " + cause, malformed);
    }

    private void readRows(JsonParser parser) throws IOException {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token == JsonToken.START_OBJECT) {
                readMembers(parser, "");
                builder.endRow();
            } else if (token != JsonToken.END_ARRAY
                    && !(token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getParent().inRoot())) {
                throw new ExecutionException("Expected a JSON object for each row")
                        .at(place(parser.currentTokenLocation()));
            }
        }
    }

    private void readMembers(JsonParser parser, String prefix) throws IOException {
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = prefix + parser.currentName();
            JsonToken token = parser.nextToken();
            JsonLocation start = parser.currentTokenLocation();
            if (token == JsonToken.START_OBJECT
                    && header.columns().stream()
                            .anyMatch(column -> column.name().startsWith(name + "."))) {
                readMembers(parser, name + ".");
            } else if (header.position(name) < 0) {
                parser.skipChildren();
            } else {
                try {
                    builder.set(header.position(name), value(parser, header.position(name)));
                } catch (EngineException wrong) {
                    throw wrong.at(place(start) + ", " + name);
                }
            }
        }
    }

    /** A String column takes an object or an array as it was written. */
    private @Nullable Object value(JsonParser parser, int column) throws IOException {
        DataType type = header.columns().get(column).type();
        long start = parser.currentTokenLocation().getByteOffset();
        if (parser.currentToken().isStructStart() && type.unwrapped() == Types.STRING && start >= 0) {
            parser.skipChildren();
            return new Bytes(
                    data, (int) start, (int) parser.currentTokenLocation().getByteOffset() + 1);
        } else if (header.savedByPeople()
                && parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                && type.unwrapped().isInteger()) {
            String digits = SavedNumbers.whole(parser.getText(), type);
            header.requireUnambiguous(column, digits);
            return ValueReader.of(type, TextForm.PLAIN, ZoneOffset.UTC).value(Bytes.of(digits));
        } else if (parser.currentToken().isScalarValue()) {
            header.requireUnambiguous(column, parser.getText());
        }
        return values.read(type, parser);
    }

    private static String place(JsonLocation location) {
        return "line " + location.getLineNr() + ", column " + location.getColumnNr();
    }
}
