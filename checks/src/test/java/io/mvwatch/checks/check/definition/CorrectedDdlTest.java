package io.mvwatch.checks.check.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.StoredTable;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The sandbox cannot create replicated tables, so their definitions are given as a server would list them. */
class CorrectedDdlTest {
    private static final String QUERY =
            "SELECT toDate(ts) AS day, dock, count() AS trips FROM d.rides GROUP BY day, dock";

    @Test
    void aLongerKeyKeepsThePathTheTtlAndTheSettings() {
        assertThat(advice(
                        "trips UInt64",
                        "ReplicatedSummingMergeTree('/tables/{shard}/d/daily', '{replica}') ORDER BY day TTL day + toIntervalDay(90) SETTINGS storage_policy = 'tiered'",
                        QUERY,
                        true))
                .endsWith(
                        "CREATE TABLE d.daily_v2 ON CLUSTER 'main' AS d.daily ENGINE = ReplicatedSummingMergeTree('/tables/{shard}/d/daily_v2', '{replica}')"
                                + " ORDER BY (day, dock) TTL day + toIntervalDay(90) SETTINGS storage_policy = 'tiered'");
    }

    @Test
    void aViewOfStatesKeepsTheDefiner() {
        assertThat(advice(
                        "trips UInt64",
                        "ReplicatedSummingMergeTree('/tables/{uuid}/{shard}', '{replica}') ORDER BY (day, dock) TTL day + toIntervalDay(90)",
                        QUERY.replace("count()", "uniq(ts)"),
                        false))
                .contains(
                        "CREATE TABLE d.daily_states ON CLUSTER '{cluster}' ENGINE = ReplicatedAggregatingMergeTree('/tables/{uuid}/{shard}', '{replica}') ORDER BY (day, dock) TTL day + toIntervalDay(90) EMPTY AS")
                .contains(
                        "CREATE MATERIALIZED VIEW d.mv_v2 ON CLUSTER '{cluster}' TO d.daily_states DEFINER = loader SQL SECURITY DEFINER AS SELECT");
    }

    private static String advice(String column, String engine, String query, boolean distributed) {
        List<StoredTable> tables = new ArrayList<>(List.of(
                table(
                        "rides",
                        "MergeTree",
                        "CREATE TABLE d.rides (ts DateTime, dock String) ENGINE = MergeTree ORDER BY ts",
                        List.of("mv")),
                table(
                        "daily",
                        "ReplicatedSummingMergeTree",
                        "CREATE TABLE d.daily (day Date, dock String, " + column + ") ENGINE = " + engine,
                        List.of()),
                table(
                        "mv",
                        "MaterializedView",
                        "CREATE MATERIALIZED VIEW d.mv TO d.daily (day Date, dock String, trips UInt64) DEFINER = loader SQL SECURITY DEFINER AS "
                                + query,
                        List.of())));
        if (distributed) {
            tables.add(table(
                    "daily_all",
                    "Distributed",
                    "CREATE TABLE d.daily_all (day Date) ENGINE = Distributed('main', 'd', 'daily')",
                    List.of()));
        }
        Schema schema = new Schema(tables, Set.of("count", "uniq")::contains, Instant.now(), ZoneOffset.UTC, null);
        return new DefinitionCheck(new Lineage(schema), (view, lineage) -> new Description.Outputs(view.columns()))
                .issues(schema.view(new TableName("d", "mv")).orElseThrow())
                .get(0)
                .finding()
                .advice();
    }

    private static StoredTable table(String name, String engine, String ddl, List<String> triggers) {
        return new StoredTable(
                "d",
                name,
                "",
                engine,
                ddl,
                "",
                0,
                Collections.nCopies(triggers.size(), "d"),
                triggers,
                List.of(),
                List.of(),
                false);
    }
}
