package io.mvwatch.checks.clickhouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.sandbox.Access;
import io.mvwatch.sandbox.QueryRefusedException;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** ClickHouse enforces each of these profiles. */
class ProfileTest {
    /** One row that many settings can change: by how rows are read, by what SQL means, or by what functions do. */
    private static final String PROBE = """
            SELECT toString((
              (SELECT arraySort(groupArray(toString(tuple(*)))) FROM d.t),
              (SELECT (sum(id), count()) FROM d.t WHERE id > 9),
              (SELECT arraySort(groupArray(toString((v,)))) FROM numbers(2) AS a LEFT JOIN (SELECT 1::UInt64 AS number, 5 AS v) AS b USING number),
              (SELECT count() FROM d.t AS a ANY INNER JOIN d.t AS b ON a.id = b.id),
              (SELECT arraySort(groupArray(toString((id, g)))) FROM (SELECT id, grouping(id) AS g FROM d.t GROUP BY ROLLUP(id))),
              (SELECT sum(twice) FROM (SELECT id + 1 AS id, id * 2 AS twice FROM d.t)),
              (SELECT count() FROM (SELECT id FROM d.t GROUP BY 1)),
              NULL IN (NULL, 1), toTypeName(CAST(toNullable(1) AS String)), least(NULL, 1), locate('abc', 'b'),
              toStartOfMonth(toDate32('1950-01-02')), formatDateTime(toDateTime(100000), '%f %M %c %e'), toDateTime64(1, 6),
              splitByChar('=', 'a=b=c', 2), JSON_VALUE('{"a":[1]}', '$.a'), toTypeName(tuple(1 AS one)), toFloat64('1.7091'))) AS value""";

    private static Sandbox sandbox;
    private static String truth;

    private record Value(String value) {}

    private record Sum(long total) {}

    @BeforeAll
    static void start() {
        sandbox = Sandbox.start(SandboxOptions.defaults().withTimeZone("Europe/Berlin"));
        // Merges never join the two partitions, so FINAL changes the rows.
        sandbox.execute("""
                CREATE DATABASE d;
                CREATE TABLE d.t (id UInt8, ts DateTime, m UInt8 MATERIALIZED 1, a UInt8 ALIAS 2)
                  ENGINE = ReplacingMergeTree PARTITION BY toUInt32(ts) ORDER BY id;
                INSERT INTO d.t VALUES (1, 1), (2, 1), (3, 1), (4, 1), (1, 2);
                DELETE FROM d.t WHERE id = 4""");
        truth = value("auditor", PROBE);
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @Test
    void everySwitchThatChangesAResultIsPinned() {
        sandbox.restrict(Access.FULL);
        List<String> flips = sandbox.query("""
                SELECT name || ' = ' || toString(value = '0') FROM system.settings
                WHERE type = 'Bool' AND NOT is_obsolete AND alias_for = ''""").lines().toList();
        List<String> changing = new ArrayList<>();
        List<String> unknown = flips.stream()
                .filter(flip -> ResultSettings.named(flip.split(" ")[0]).isEmpty())
                .toList();
        String expected = sandbox.query(PROBE, "RawBLOB");

        findChanging(unknown, expected, changing);
        assertThat(changing).isEmpty();

        findChanging(
                List.of("use_skip_indexes = 0", "join_use_nulls = 1", "apply_deleted_mask = 0"), expected, changing);
        assertThat(changing).containsExactly("join_use_nulls = 1", "apply_deleted_mask = 0");
    }

    @Test
    void theListAgreesWithTheServer() {
        sandbox.restrict(Access.FULL);
        assertThat(sandbox.query("SELECT name FROM system.settings WHERE type LIKE 'OverflowMode%'")
                        .lines())
                .hasSizeGreaterThan(10)
                .allMatch(name -> ResultSettings.named(name).isPresent());
        List<String> known = sandbox.query("SELECT name FROM system.settings WHERE alias_for = ''")
                .lines()
                .toList();
        List<String> versioned = sandbox.query(
                        "SELECT c.1 FROM system.settings_changes ARRAY JOIN changes AS c WHERE c.2 != c.3")
                .lines()
                .toList();
        assertThat(ResultSettings.ALL).allSatisfy(setting -> {
            assertThat(known).contains(setting.name());
            assertThat(setting.versioned()).as(setting.name()).isEqualTo(versioned.contains(setting.name()));
        });
    }

    @Test
    void aHostileProfileIsUndone() {
        sandbox.restrict(Access.FULL);
        Access access = Access.FULL
                .withSetting("limit", 1)
                .withSetting("offset", 1)
                .withSetting("session_timezone", "Asia/Tokyo")
                .withSetting("additional_table_filters", "{'d.t':'id != 2'}")
                .withSetting("additional_result_filter", "0")
                .withSetting("max_rows_in_distinct", 1)
                .withSetting("distinct_overflow_mode", "break");
        for (String flip : sandbox.query("SELECT name, value = '0' FROM system.settings WHERE type = 'Bool'")
                .lines()
                .toList()) {
            String[] words = flip.split("\t");
            // ClickHouse refuses the query cache beside an overflow mode.
            if (ResultSettings.named(words[0]).isPresent() && !words[0].equals("use_query_cache")) {
                access = access.withSetting(words[0], words[1]);
            }
        }
        sandbox.restrict(access);

        try (Connection connection = open(sandbox.url(), "auditor")) {
            assertThat(connection.rows(PROBE, Value.class)).containsExactly(new Value(truth));
            assertThat(connection.zone()).isEqualTo(ZoneId.of("Europe/Berlin"));
            assertThat(connection.unpinnedSettings()).isEmpty();
            assertThatThrownBy(() -> connection.rows("SELECT DISTINCT toString(id) AS value FROM d.t", Value.class))
                    .matches(failure -> ((QueryFailure) failure).isTooLarge());
        }
    }

    @Test
    void aUserWhoMayChangeNothingIsRefusedByTheSettingsName() {
        Map.of("limit", "5", "apply_deleted_mask", "0", "session_timezone", "Asia/Tokyo")
                .forEach((name, value) -> {
                    sandbox.restrict(Access.FULL.withSetting(name, value));
                    assertThatThrownBy(() -> open(sandbox.url(), "strict")).hasMessageContaining("fixes " + name);
                });
    }

    @Test
    void settingsThatChangeOnlySomeViewsAreListed() {
        sandbox.restrict(Access.FULL
                .withSetting("session_timezone", "Europe/Berlin")
                .withSetting("aggregate_functions_null_for_empty", 1)
                .withSetting("final", 1)
                .withConstraint("final", "const", ""));
        try (Connection strict = open(sandbox.url(), "strict");
                Connection auditor = open(sandbox.url(), "auditor")) {
            assertThat(strict.unpinnedSettings())
                    .extracting(unpinned -> unpinned.setting().name())
                    .containsExactlyInAnyOrder("final", "aggregate_functions_null_for_empty");
            assertThat(strict.rows("SELECT sum(id) AS total FROM d.t WHERE 0", Sum.class))
                    .containsExactly(new Sum(0));
            assertThat(auditor.unpinnedSettings())
                    .singleElement()
                    .satisfies(unpinned -> assertThat(unpinned.explanation()).contains("final = 1", "set it to 0"));
        }
    }

    @Test
    void limitsKeepWithinTheProfilesBounds() {
        sandbox.restrict(Access.FULL
                .withSetting("use_query_cache", 1)
                .withConstraint("priority", "max", 5)
                .withConstraint("max_threads", "min", 6)
                .withSetting("max_threads", 8)
                .withConstraint("max_memory_usage", "max", 1_000_000_000)
                .withSetting("max_execution_time", 30.5)
                .withSetting("compatibility", "24.8"));
        assertThat(value("auditor", """
                        SELECT toString((getSetting('priority'), getSetting('max_threads'), getSetting('max_memory_usage'),
                          getSetting('max_execution_time'), getSetting('least_greatest_legacy_null_behavior'))) AS value""")).isEqualTo("(5,6,1000000000,30.5,true)");
    }

    @Test
    void aProxyThatDropsSettingsIsNoticed() {
        sandbox.restrict(Access.FULL.withSetting("apply_deleted_mask", 0));
        try (FaultyProxy proxy = FaultyProxy.before(sandbox)) {
            proxy.on(sql -> true, Fault.dropParameters());
            assertThatThrownBy(() -> open(proxy.url(), "auditor"))
                    .hasMessageContaining("apply_deleted_mask does not reach the server");
        }
    }

    @Test
    void onlySharedEnginesAreAskedForSequentialConsistency() {
        sandbox.restrict(Access.FULL);
        String sql = "SELECT toString(getSetting('select_sequential_consistency')) AS value";
        assertThat(value("auditor", sql)).isEqualTo("0");
        try (FaultyProxy proxy = FaultyProxy.before(sandbox)) {
            proxy.on(
                    query -> true,
                    Fault.rewriteSql(query ->
                            query.replace("system.table_engines", "values('name String', 'SharedMergeTree')")));
            try (Connection connection = open(proxy.url(), "auditor")) {
                assertThat(connection.rows(sql, Value.class)).containsExactly(new Value("1"));
            }
            assertThatThrownBy(() -> open(proxy.url(), "strict")).hasMessageContaining("select_sequential_consistency");
        }
    }

    /** Flips many at once, and halves a group that changes the result or fails. One that fails alone is no silent change. */
    private static void findChanging(List<String> flips, String expected, List<String> found) {
        try {
            if (sandbox.query(PROBE + flips.stream().collect(joining(", ", " SETTINGS ", "")), "RawBLOB")
                    .equals(expected)) {
                return;
            }
            if (flips.size() == 1) {
                found.addAll(flips);
            }
        } catch (QueryRefusedException loud) {
            assertThat(loud.code()).isPositive();
        }
        if (flips.size() > 1) {
            findChanging(flips.subList(0, flips.size() / 2), expected, found);
            findChanging(flips.subList(flips.size() / 2, flips.size()), expected, found);
        }
    }

    private static String value(String user, String sql) {
        try (Connection connection = open(sandbox.url(), user)) {
            return connection.rows(sql, Value.class).get(0).value();
        }
    }

    private static Connection open(String url, String user) {
        return Connection.open(ConnectionSettings.of(url, user, null));
    }
}
