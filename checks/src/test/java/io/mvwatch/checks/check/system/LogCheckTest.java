package io.mvwatch.checks.check.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sandbox keeps no logs, so the test writes them, with the documented columns. */
class LogCheckTest {
    private static final String THROWN =
            "Code: 6. DB::Exception: Cannot parse string ''free'' as UInt32: while pushing to view %s.`odd view` "
                    + "(6fcd32aa-2ac1-4401-9c33-79344ef16565). (CANNOT_PARSE_TEXT)";

    @AutoClose
    private static final Sandbox SERVER = Sandbox.start();

    private final TestDatabase database = TestDatabase.create(SERVER);
    private final Watcher watcher = new Watcher(database, SystemCheckOptions.DEFAULT);

    @BeforeEach
    void createLogsAndViews() {
        database.execute("""
                CREATE TABLE IF NOT EXISTS system.query_views_log (event_date Date DEFAULT toDate(event_time), event_time DateTime,
                    view_duration_ms UInt64, initial_query_id String, view_name String, read_rows UInt64, written_rows UInt64,
                    status Enum8('QueryStart' = 1, 'QueryFinish' = 2, 'ExceptionBeforeStart' = 3, 'ExceptionWhileProcessing' = 4),
                    exception_code Int32, exception String) ENGINE = Memory;
                CREATE TABLE IF NOT EXISTS system.query_log (event_date Date DEFAULT toDate(event_time), event_time DateTime,
                    type Enum8('QueryStart' = 1, 'QueryFinish' = 2, 'ExceptionBeforeStart' = 3, 'ExceptionWhileProcessing' = 4),
                    query_kind LowCardinality(String), query_duration_ms UInt64, views Array(LowCardinality(String))) ENGINE = Memory;
                CREATE TABLE rides (id UInt64) ENGINE = Null;
                CREATE MATERIALIZED VIEW `odd view` ENGINE = Memory AS SELECT id FROM rides;
                CREATE MATERIALIZED VIEW sibling ENGINE = Memory AS SELECT id FROM rides""");
    }

    @Test
    void blamesOnlyTheViewThatThrewAndLetsItRecover() {
        log("`odd view`", 2, 60, 1, 6, THROWN);
        log("sibling", 2, 60, 1, 6, THROWN);
        log("sibling", 2, 60, 1, 394, "Code: 394. DB::Exception: Query was cancelled");

        assertThat(watcher.findings("sibling")).isEmpty();
        Finding errors = watcher.untilFinding("odd view", FindingCode.VIEW_ERRORS, Severity.CRITICAL, "2 of 2 inserts");
        assertThat(errors.summary()).contains("CANNOT_PARSE_TEXT").doesNotContain("free");
        assertThat(database.query(errors.evidence().query())).hasLineCount(2);

        log("`odd view`", 1, 5, 1, 0, "");
        assertThat(watcher.findings("odd view")).extracting(Finding::severity).containsExactly(Severity.WARNING);
        assertThat(within(Duration.ofSeconds(30)).findings("odd view")).isEmpty();
    }

    @Test
    void aViewOfANullTableThatSatOutAnInsertHasLostItsRows() {
        String ran =
                "INSERT INTO system.query_views_log (event_time, initial_query_id, view_name, read_rows, status) SELECT now() - 600, concat(currentDatabase(), '%s'), currentDatabase() || '.' || arrayJoin([%s]), 40, 'QueryFinish'";
        database.execute(
                ran.formatted("first", "'`odd view`', 'sibling'") + ";" + ran.formatted("second", "'sibling'"));
        assertThat(watcher.findings("odd view"))
                .as("the view is newer than those inserts")
                .isEmpty();
        assertThat(skippedSince(Instant.EPOCH, "sibling")).isEmpty();
        assertThat(skippedSince(Instant.EPOCH, "odd view")).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo(FindingCode.MISSING_ROWS);
            assertThat(finding.summary()).startsWith("40 rows that").contains("in 1 insert from");
            assertThat(database.query(finding.evidence().query())).contains("second");
        });
    }

    /** The findings of a view as if it had been made at that time. */
    private List<Finding> skippedSince(Instant made, String name) {
        try (Connection connection = Connection.open(ConnectionSettings.of(database.url(), null, null))) {
            Schema schema = new SchemaReader(connection).read(omission -> {});
            MaterializedView view = schema.view(watcher.name(name)).orElseThrow();
            SystemTables tables = new SystemTables(
                    connection,
                    new Lineage(schema),
                    List.of(new MaterializedView(
                            view.name(),
                            view.definition(),
                            view.queryText(),
                            view.query(),
                            view.source(),
                            view.target(),
                            true,
                            null,
                            view.columns(),
                            made,
                            false)));
            LogCheck.run(tables, ActivityOptions.DEFAULT, false);
            return tables.findings(view.name());
        }
    }

    @Test
    void tellsEachViewsShareOfInsertTime() {
        log("`odd view`", 20, 600, 1_500, 0, "");
        log("sibling", 20, 600, 60, 0, "");
        database.execute(
                "INSERT INTO system.query_log (event_time, type, query_kind, query_duration_ms, views) SELECT now() - 600, 'QueryFinish', 'Insert', 2000, "
                        + "[currentDatabase() || '.`odd view`', currentDatabase() || '.sibling'] FROM numbers(20)");

        assertThat(watcher.findings("odd view"))
                .extracting(Finding::code, Finding::severity, Finding::summary)
                .containsExactly(tuple(
                        FindingCode.INSERT_OVERHEAD,
                        Severity.WARNING,
                        "The view takes 1,500 ms for each insert, 75% of the insert's time."));
        assertThat(watcher.findings("sibling")).isEmpty();

        log("`odd view`", 20, 5, 10, 0, "");
        assertThat(within(Duration.ofMinutes(5)).findings("odd view")).isEmpty();
    }

    @Test
    void insertsThatTheLogLacksAreNamedAsLeftOut() {
        database.execute("""
            CREATE TABLE stored (id UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW quiet ENGINE = Memory AS SELECT id FROM stored""");
        Watcher hasty = new Watcher(
                database,
                new SystemCheckOptions(
                        KafkaOptions.DEFAULT,
                        Duration.ZERO,
                        new ActivityOptions(Duration.ofHours(1), Duration.ZERO, Duration.ofHours(1), 1, 0)));
        assertThat(hasty.round().leftOut()).isEmpty();

        database.execute("SELECT sleep(1); INSERT INTO stored VALUES (1)");
        assertThat(hasty.round().leftOut()).singleElement().satisfies(omission -> {
            assertThat(omission.what()).endsWith(".quiet");
            assertThat(omission.why()).contains("log_query_views = 1");
        });

        log("quiet", 1, 0, 1, 0, "");
        assertThat(hasty.round().leftOut()).isEmpty();
    }

    @Test
    void anAbsentLogCostsOnlyItsChecks() {
        database.execute("DROP TABLE system.query_views_log");

        assertThat(watcher.round().leftOut()).singleElement().satisfies(omission -> {
            assertThat(omission.what()).isEqualTo("view-errors, insert-overhead");
            assertThat(omission.why()).contains("GRANT SELECT ON system.query_views_log TO default");
        });
    }

    private Watcher within(Duration window) {
        return new Watcher(
                database,
                new SystemCheckOptions(
                        KafkaOptions.DEFAULT, Duration.ZERO, new ActivityOptions(window, window, window, 1, 0)));
    }

    private void log(String view, int runs, int secondsAgo, int millis, int code, String exception) {
        database.execute(
                "INSERT INTO system.query_views_log (event_time, view_duration_ms, view_name, status, exception_code, exception) "
                        + "SELECT now() - %d, %d, '%s.%s', '%s', %d, '%s' FROM numbers(%d)"
                                .formatted(
                                        secondsAgo,
                                        millis,
                                        database.name(),
                                        view,
                                        code == 0 ? "QueryFinish" : "ExceptionWhileProcessing",
                                        code,
                                        exception.replace("%s", database.name()),
                                        runs));
    }
}
