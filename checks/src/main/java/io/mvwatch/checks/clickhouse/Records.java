package io.mvwatch.checks.clickhouse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns result rows into records: the column {@code total_rows} fills the component {@code totalRows}. */
public final class Records {
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Records() {}

    /** The rows of a block of the reference engine, which may hold numbers, strings and arrays of them. */
    public static <T> List<T> of(Block block, Class<T> type) {
        List<T> rows = new ArrayList<>();
        for (int row = 0; row < block.rows(); row++) {
            Map<String, Object> values = new HashMap<>();
            for (int column = 0; column < block.fields().size(); column++) {
                values.put(
                        block.fields().get(column).name(),
                        plain(block.column(column).value(row)));
            }
            rows.add(JSON.convertValue(values, type));
        }
        return rows;
    }

    /** Reads ClickHouse's JSON format, whose closing row count shows that the result is whole. */
    static <T> List<T> read(byte[] body, Class<T> type) throws IOException {
        JsonNode result = JSON.readTree(body);
        if (result.has("exception")
                || !result.has("rows")
                || !new String(body, Math.max(0, body.length - 8), Math.min(8, body.length), StandardCharsets.US_ASCII)
                        .strip()
                        .endsWith("}")) {
            throw new IOException(result.path("exception").asText("the result has no end"));
        }
        return JSON.readerForListOf(type).readValue(result.path("data"));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().map(Records::plain).toList();
        }
        return value instanceof Bytes text ? text.toString() : value;
    }
}
