package io.mvwatch.checks.clickhouse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns result rows into records: the column {@code total_rows} fills the component {@code totalRows}. A component
 * without a column is an error, and so is NULL for a primitive.
 */
public final class Records {
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** A whole result. */
    record Result(JsonNode data) {
        boolean hasRows() {
            return !data.isEmpty();
        }
    }

    private Records() {}

    /** The rows of a block of the reference engine, which may hold numbers, strings and arrays of them. */
    public static <T> List<T> of(Block block, Class<T> type) {
        ArrayNode data = JSON.createArrayNode();
        for (int row = 0; row < block.rows(); row++) {
            ObjectNode values = data.addObject();
            for (int column = 0; column < block.fields().size(); column++) {
                values.set(
                        block.fields().get(column).name(),
                        JSON.valueToTree(plain(block.column(column).value(row))));
            }
        }
        return of(new Result(data), type, false);
    }

    static <T> List<T> of(Result result, Class<T> type, boolean nullMeansZero) {
        try {
            ObjectReader reader = JSON.readerForListOf(type);
            return (nullMeansZero ? reader.without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES) : reader)
                    .readValue(result.data());
        } catch (IOException unfit) {
            throw new QueryFailure(
                    QueryFailure.Kind.OTHER,
                    "a result does not have the columns that mvwatch asked for ("
                            + QueryFailure.gist(String.valueOf(unfit.getMessage())) + ")");
        }
    }

    /**
     * Reads ClickHouse's JSON format, whose closing row count shows that the result is whole.
     *
     * @throws QueryFailure if the result ends in the server's error
     */
    static Result parse(byte[] body) throws IOException {
        JsonNode result = JSON.readTree(body);
        if (result.has("exception")) {
            throw QueryFailure.reportedIn(result.path("exception").asText()).orElseThrow(IOException::new);
        }
        JsonNode data = result.path("data");
        if (!data.isArray() || result.path("rows").asLong(-1) != data.size()) {
            throw new IOException("the result has no end");
        }
        for (JsonNode column : result.path("meta")) {
            if (column.path("type").asText().startsWith("Float")) {
                restoreNaN(data, column.path("name").asText());
            }
        }
        return new Result(data);
    }

    /** JSON has no NaN or infinity, so ClickHouse writes null for them. */
    private static void restoreNaN(JsonNode data, String column) {
        for (JsonNode row : data) {
            if (row instanceof ObjectNode values && values.path(column).isNull()) {
                values.put(column, Double.NaN);
            }
        }
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().map(Records::plain).toList();
        }
        return value instanceof Bytes text ? text.toString() : value;
    }
}
