package io.mvwatch.alerting.store;

import static io.mvwatch.alerting.schema.Tables.DEFINITIONS;
import static io.mvwatch.alerting.schema.Tables.FINDINGS;
import static io.mvwatch.alerting.schema.Tables.LAST_VIEWS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.schema.tables.records.DefinitionsRecord;
import io.mvwatch.alerting.schema.tables.records.FindingsRecord;
import io.mvwatch.alerting.schema.tables.records.LastViewsRecord;
import io.mvwatch.checks.catalog.Secrets;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.ViewReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** The part of the migration from format 1 that SQL cannot do. */
final class FormatOneContents {
    private FormatOneContents() {}

    static void upgrade(DSLContext sql) {
        // Format 1 kept credentials in the query strings of URLs.
        for (DefinitionsRecord row : sql.fetch(DEFINITIONS)) {
            row.setDdl(Secrets.mask(row.getDdl()));
            row.update();
        }
        Map<List<String>, List<SliceReport>> slices = new HashMap<>();
        for (LastViewsRecord row : sql.fetch(LAST_VIEWS)) {
            row.setBody(masked(row.getBody(), "definition"));
            row.update();
            slices.put(
                    List.of(row.getServer(), row.getDatabaseName(), row.getViewName()),
                    Json.read(row.getBody(), ViewReport.class).verification().slices());
        }
        for (FindingsRecord row : sql.fetch(FINDINGS)) {
            row.setBody(masked(row.getBody(), "value"));
            if (row.getResolvedAt() == null) {
                row.setDiffering(Json.write(DifferingRanges.of(
                        Json.read(row.getBody(), Finding.class),
                        slices.getOrDefault(
                                List.of(row.getServer(), row.getDatabaseName(), row.getViewName()), List.of()))));
            }
            row.update();
        }
    }

    private static String masked(String json, String field) {
        JsonNode document = Json.read(json, JsonNode.class);
        for (JsonNode parent : document.findParents(field)) {
            ((ObjectNode) parent).put(field, Secrets.mask(parent.get(field).asText()));
        }
        return Json.write(document);
    }
}
