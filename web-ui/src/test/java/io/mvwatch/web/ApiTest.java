package io.mvwatch.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.web.api.Api;
import io.mvwatch.web.render.Resources;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
    private final JsonNode description = new YAMLMapper().readTree(Resources.text("/io/mvwatch/web/openapi.yaml"));
    private Served served;

    ApiTest() throws IOException {}

    @BeforeEach
    void serve(@TempDir Path directory) {
        served = new Served(directory);
        List<ViewReport> views =
                List.of(Samples.withEverything("daily_mv"), Samples.healthy("other_mv", "shop.events", "shop.other"));
        served.round(Map.of("shop.daily_mv", "CREATE 1"), views);
        served.round(Map.of("shop.daily_mv", "CREATE 2"), views);
    }

    @AfterEach
    void close() {
        served.close();
    }

    @Test
    void descriptionListsExactlyTheRoutesAndCodes() {
        List<String> described = new ArrayList<>();
        description
                .get("paths")
                .properties()
                .forEach(path -> path.getValue()
                        .fieldNames()
                        .forEachRemaining(method -> described.add(method.toUpperCase(Locale.ROOT) + " " + Api.ROOT
                                + path.getKey().replace("{id}", ":id"))));
        assertThat(new Api(null).routes())
                .extracting(route -> route.method() + " " + route.path())
                .containsExactlyInAnyOrderElementsOf(described);
        assertThat(description.at("/components/schemas/Code/enum").valueStream().map(JsonNode::asText))
                .containsExactlyElementsOf(Arrays.stream(FindingCode.values())
                        .map(FindingCode::label)
                        .toList());
        assertThat(description
                        .at("/components/schemas/ReasonCode/enum")
                        .valueStream()
                        .filter(JsonNode::isTextual)
                        .map(JsonNode::asText))
                .containsExactlyElementsOf(Arrays.stream(ReasonCode.values())
                        .map(ReasonCode::label)
                        .toList());
    }

    @Test
    void answersHaveTheDescribedFields() throws IOException {
        served.post("/api/v1/silences", daily().put("minutes", 5).put("reason", "backfill"));
        served.post("/api/v1/audits", daily());
        served.round(Samples.withEverything("daily_mv"), Samples.failing("other_mv", "shop.events", "shop.other"));
        served.post(
                "/api/v1/acceptances",
                new JsonObject().put("finding", findingOf("other_mv", 0)).put("reason", "known"));
        assertThat(served.watch.snapshot().acceptances()).hasSize(1);
        served.post("/api/v1/reports", new JsonObject());
        for (Map.Entry<String, JsonNode> path : description.get("paths").properties()) {
            JsonNode schema = path.getValue().at("/get/responses/200/content/application~1json/schema");
            if (!schema.isMissingNode()) {
                String body = served.get(Api.ROOT + path.getKey().replace("{id}", "1") + "?database=shop&name=daily_mv")
                        .bodyAsString();
                assertFits(new ObjectMapper().readTree(body), schema, path.getKey());
            }
        }
    }

    @Test
    void viewsFollowTheContractAndArePaged() {
        JsonObject first = served.get("/api/v1/views?limit=1").bodyAsJsonObject();
        JsonObject view = first.getJsonArray("views").getJsonObject(0);
        assertThat(view.getMap())
                .contains(
                        entry("database", "shop"),
                        entry("status", "failing"),
                        entry("reason", null),
                        entry("method", "server"),
                        entry("coverage", 1.0));
        assertThat(view.getJsonArray("findings").getJsonObject(0).getInstant("since"))
                .isBeforeOrEqualTo(Instant.now());
        JsonObject second = served.get("/api/v1/views?limit=1&offset=" + first.getInteger("next"))
                .bodyAsJsonObject();
        assertThat(second.getJsonArray("views").getJsonObject(0).getString("name"))
                .isEqualTo("other_mv");
        assertThat(second.getInteger("next")).isNull();
        assertThat(served.get("/api/v1/views?limit=99999999999")
                        .bodyAsJsonObject()
                        .getString("error"))
                .contains("from 1 to 5000");
    }

    @Test
    void silenceNeedsAReasonAndCanBeEnded() {
        assertThat(served.post("/api/v1/silences", daily().put("minutes", 5).put("reason", " "))
                        .statusCode())
                .isEqualTo(400);
        int id = served.post("/api/v1/silences", daily().put("minutes", 5).put("reason", "backfill"))
                .bodyAsJsonObject()
                .getInteger("id");
        assertThat(served.get("/api/v1/views").bodyAsString()).contains("\"silencedUntil\":\"");
        assertThat(served.post("/api/v1/silences/" + id + "/end", new JsonObject())
                        .statusCode())
                .isEqualTo(200);
        assertThat(served.get("/api/v1/views").bodyAsString()).doesNotContain("\"silencedUntil\":\"");
    }

    @Test
    void auditTakesAWholeRangeOrNone() {
        TimeRange range = new TimeRange(Instant.parse("2026-01-01T00:00:00Z"), Instant.parse("2026-01-02T00:00:00Z"));
        assertThat(served.post("/api/v1/audits", daily().put("from", range.from()))
                        .statusCode())
                .isEqualTo(400);
        assertThat(served.post("/api/v1/audits", daily().put("from", range.to()).put("to", range.from()))
                        .statusCode())
                .isEqualTo(400);
        served.post("/api/v1/audits", daily().put("from", range.from()).put("to", range.to()));
        served.post("/api/v1/audits", daily().put("from", "").put("to", ""));
        assertThat(served.requestedRanges).containsExactly(Optional.of(range), Optional.empty());
    }

    @Test
    void acceptsOnlyADifferenceAndOnlyAsItWasSeen() {
        JsonObject request =
                new JsonObject().put("finding", findingOf("daily_mv", 0)).put("reason", "known");
        assertThat(Stream.of(
                                request.copy().put("reason", " "),
                                request.copy().put("finding", findingOf("daily_mv", 1)),
                                request.copy().put("finding", 99),
                                request.copy().put("rows", 299),
                                request.copy().put("rows", 300),
                                request)
                        .map(body -> served.post("/api/v1/acceptances", body).statusCode()))
                .containsExactly(400, 400, 404, 409, 201, 404);
        assertThat(served.get("/api/v1/findings?state=resolved").bodyAsString())
                .contains("\"resolution\":\"accepted\"");

        assertThat(served.post("/api/v1/acceptances/1/end", new JsonObject()).statusCode())
                .isEqualTo(200);
        assertThat(served.watch.snapshot().counts().failing()).isOne();
    }

    private int findingOf(String view, int position) {
        return served.get("/api/v1/view?database=shop&name=" + view)
                .bodyAsJsonObject()
                .getJsonArray("findings")
                .getJsonObject(position)
                .getInteger("id");
    }

    private void assertFits(JsonNode value, JsonNode schema, String where) {
        if (value.isArray()) {
            value.forEach(item -> assertFits(item, schema.get("items"), where));
            return;
        }
        Map<String, JsonNode> properties = properties(schema);
        if (!properties.isEmpty()) {
            if (properties.containsKey("why") && !value.has("codes")) {
                properties.remove("codes");
            }
            assertThat(value.fieldNames())
                    .toIterable()
                    .as(where)
                    .containsExactlyInAnyOrderElementsOf(properties.keySet());
            properties.forEach((name, inner) -> assertFits(value.get(name), inner, where + " " + name));
        }
    }

    private Map<String, JsonNode> properties(JsonNode schema) {
        if (schema.has("$ref")) {
            return properties(description.at(schema.get("$ref").asText().substring(1)));
        }
        Map<String, JsonNode> properties = new HashMap<>();
        schema.path("allOf").forEach(part -> properties.putAll(properties(part)));
        schema.path("properties")
                .properties()
                .forEach(property -> properties.put(property.getKey(), property.getValue()));
        return properties;
    }

    private static JsonObject daily() {
        return new JsonObject().put("database", "shop").put("name", "daily_mv");
    }
}
