package io.mvwatch.checks.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.UnpinnedSetting;
import io.mvwatch.sandbox.Access;
import io.mvwatch.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SettingEffectsTest {
    /** Each view is named after the one setting that can change it. */
    private static final String VIEWS = """
            CREATE DATABASE d; USE d;
            CREATE TABLE src (k UInt8, v UInt64) ENGINE = MergeTree ORDER BY k;
            CREATE TABLE names (k UInt8, w UInt64) ENGINE = MergeTree ORDER BY k;
            CREATE TABLE sums AS src ENGINE = SummingMergeTree ORDER BY k;
            CREATE TABLE latest AS src ENGINE = ReplacingMergeTree ORDER BY k;
            CREATE VIEW floored AS SELECT k, least(w, 5) AS u FROM names;
            CREATE MATERIALIZED VIEW none TO sums AS SELECT k, sum(v) AS v FROM src GROUP BY k;
            CREATE MATERIALIZED VIEW final TO latest AS SELECT k, v FROM src;
            CREATE MATERIALIZED VIEW join_use_nulls TO sums AS SELECT k, w AS v FROM src LEFT JOIN names USING k;
            CREATE MATERIALIZED VIEW prefer_column_name_to_alias TO sums AS SELECT k, v + 1 AS v FROM src WHERE v > 5;
            CREATE MATERIALIZED VIEW aggregate_functions_null_for_empty TO sums AS SELECT k, sumIf(v, k > 1) AS v FROM src GROUP BY k;
            CREATE MATERIALIZED VIEW least_greatest_legacy_null_behavior TO sums AS SELECT k, u AS v FROM src INNER JOIN floored USING k""";

    @Test
    void aSettingChangesOnlyTheViewsThatDependOnIt() {
        List<String> names = List.of(
                "final",
                "join_use_nulls",
                "prefer_column_name_to_alias",
                "aggregate_functions_null_for_empty",
                "least_greatest_legacy_null_behavior");
        try (Sandbox sandbox = Sandbox.start()) {
            sandbox.execute(VIEWS);
            sandbox.restrict(names.stream()
                    .reduce(
                            Access.FULL.withSetting("compatibility", ""),
                            (access, name) -> access.withSetting(name, 1),
                            (first, second) -> second));
            try (Connection connection = Connection.open(ConnectionSettings.of(sandbox.url(), "strict", null))) {
                Lineage lineage = new Lineage(new SchemaReader(connection).read(omission -> {}));
                Map<String, List<String>> changing = lineage.schema().views().stream()
                        .collect(Collectors.toMap(
                                view -> view.name().name(),
                                view -> changing(view, lineage, connection.unpinnedSettings())));

                assertThat(changing).hasSize(6).containsEntry("none", List.of());
                names.forEach(name -> assertThat(changing).containsEntry(name, List.of(name)));
            }
        }
    }

    private static List<String> changing(MaterializedView view, Lineage lineage, List<UnpinnedSetting> unpinned) {
        return unpinned.stream()
                .flatMap(each -> SettingEffects.on(view, lineage, List.of(each)).stream())
                .map(each -> each.setting().name())
                .toList();
    }
}
