package io.mvwatch.checks.check.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.check.system.ActivityOptions;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.check.system.SystemCheckResults;
import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class RefreshCheckTest {
    private static final SystemCheckOptions HASTY =
            new SystemCheckOptions(KafkaOptions.DEFAULT, Duration.ofSeconds(1), ActivityOptions.DEFAULT);
    private static final String FARES =
            "CREATE TABLE fares (cents UInt32) ENGINE = MergeTree ORDER BY cents; INSERT INTO fares VALUES (5);";

    @Test
    void aFailureIsReportedUntilARefreshSucceeds(TestDatabase database) {
        Watcher watcher = new Watcher(database, SystemCheckOptions.DEFAULT);
        database.execute(FARES + view("mv", "AFTER 1 DAY", "intDiv(100, cents)") + "SYSTEM WAIT VIEW mv");
        assertThat(watcher.findings("mv")).isEmpty();

        database.execute("INSERT INTO fares VALUES (0); SYSTEM REFRESH VIEW mv");
        Finding failure = watcher.untilFinding("mv", FindingCode.REFRESH_FAILED, Severity.CRITICAL, "code 153");
        assertThat(failure.evidence().facts().get(0).value()).endsWith("Division by zero");

        database.execute("TRUNCATE TABLE fares;" + Watcher.advisedStatement(failure));
        assertThat(watcher.untilQuiet("mv")
                        .refreshes()
                        .get(watcher.name("mv"))
                        .state()
                        .lastAttemptFailed())
                .isFalse();
    }

    @Test
    void aStoppedViewIsAWarningAndThenHoldsUpItsDependants(TestDatabase database) {
        Watcher watcher = new Watcher(database, HASTY);
        database.execute(FARES + view("first", "EVERY 1 SECOND", "cents")
                + view("second", "EVERY 1 SECOND DEPENDS ON first", "cents")
                + "SYSTEM WAIT VIEW first; SYSTEM STOP VIEW first");

        new Watcher(database, SystemCheckOptions.DEFAULT)
                .untilFinding("first", FindingCode.REFRESH_MISSED, Severity.WARNING, "stopped");
        Finding overdue = watcher.untilFinding("first", FindingCode.REFRESH_MISSED, Severity.CRITICAL, "overdue");
        watcher.untilFinding(
                "second", FindingCode.REFRESH_MISSED, Severity.CRITICAL, "waits for " + database.name() + ".first");

        database.execute(Watcher.advisedStatement(overdue));
        watcher.until(systemChecks -> systemChecks.findings().values().stream().allMatch(List::isEmpty));
    }

    @Test
    void aMissingDependencyIsNamed(TestDatabase database) {
        Watcher watcher = new Watcher(database, SystemCheckOptions.DEFAULT);
        database.execute(FARES + view("mv", "EVERY 1 DAY DEPENDS ON nowhere", "cents"));

        watcher.untilFinding("mv", FindingCode.REFRESH_MISSED, Severity.WARNING, database.name() + ".nowhere");

        database.execute(view("nowhere", "EVERY 1 DAY", "cents"));
        watcher.untilQuiet("mv");
    }

    @Test
    void aRefreshThatRunsFarLongerThanUsualIsReportedUntilItEnds(TestDatabase database) {
        Watcher watcher = new Watcher(database, HASTY);
        database.execute(FARES
                + view("mv", "AFTER 1 DAY", "sleepEachRow(0.05)")
                        .replace("FROM fares", "FROM fares SETTINGS max_block_size = 1, max_threads = 1")
                + "SYSTEM WAIT VIEW mv; INSERT INTO fares SELECT number FROM numbers(58); INSERT INTO fares SELECT number FROM numbers(58)"
                + "; SYSTEM REFRESH VIEW mv");

        watcher.untilFinding("mv", FindingCode.REFRESH_MISSED, Severity.WARNING, "has been running");

        watcher.untilQuiet("mv");
    }

    @Test
    void aRestartIsNoAlarmAndTheLastSuccessSurvivesIt() {
        try (Sandbox server = Sandbox.start()) {
            TestDatabase database = TestDatabase.create(server);
            Watcher watcher = new Watcher(database, SystemCheckOptions.DEFAULT);
            database.execute(FARES + view("mv", "AFTER 1 DAY", "cents") + "SYSTEM WAIT VIEW mv");
            Instant success =
                    watcher.round().refreshes().get(watcher.name("mv")).state().lastSuccess();
            database.execute("ALTER TABLE mv MODIFY REFRESH EVERY 1 DAY DEPENDS ON never");

            server.restart();

            SystemCheckResults systemChecks = watcher.round();
            assertThat(systemChecks.findings().get(watcher.name("mv"))).isEmpty();
            assertThat(systemChecks.refreshes().get(watcher.name("mv")).state().lastSuccess())
                    .isNotNull()
                    .isEqualTo(success);
        }
    }

    @Test
    void aMissingGrantCostsOnlyThisCheck(TestDatabase database) {
        database.execute(FARES + view("mv", "AFTER 1 DAY", "cents"));
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(
                    sql -> sql.contains("FROM system.view_refreshes"),
                    Fault.error(497, "ACCESS_DENIED", "Not enough privileges"));

            SystemCheckResults systemChecks =
                    new Watcher(proxy.url(), database.name(), SystemCheckOptions.DEFAULT).round();

            assertThat(systemChecks.refreshes()).isEmpty();
            assertThat(systemChecks.leftOut())
                    .extracting(Omission::what, Omission::why)
                    .containsExactly(
                            tuple(
                                    "refresh-failed, refresh-missed",
                                    "system.view_refreshes cannot be read: run GRANT SELECT ON system.view_refreshes TO default"));
        }
    }

    @Test
    void readsTheColumnsOfOlderServers(TestDatabase database) {
        database.execute("""
                CREATE TABLE old (database String, view String, status String, last_refresh_result String, last_refresh_time Nullable(DateTime),
                    last_success_time Nullable(DateTime), duration_ms UInt64, next_refresh_time DateTime, exception String, elapsed Float64,
                    written_rows UInt64) ENGINE = Memory;
                INSERT INTO old VALUES ('d', 'failed', 'Scheduled', 'Exception', 200, NULL, 7, 300, 'Code: 153', 0, 0),
                    ('d', 'mended', 'Scheduled', 'Finished', 200, 200, 7, 300, 'Code: 153', 0, 4)""");
        String query = RefreshRow.query(Set.of("last_refresh_result"), "1")
                .replace("system.view_refreshes", database.name() + ".old");

        try (Connection connection = Connection.open(ConnectionSettings.of(database.url(), null, null))) {
            assertThat(connection.rows(query, RefreshRow.class))
                    .containsExactly(
                            new RefreshRow("d", "failed", "Scheduled", 0, 0, 200, 300, "Code: 153", 0, 0),
                            new RefreshRow("d", "mended", "Scheduled", 200, 7, 200, 300, "", 0, 4));
        }
    }

    private static String view(String name, String schedule, String value) {
        return "CREATE MATERIALIZED VIEW " + name + " REFRESH " + schedule
                + " ENGINE = MergeTree ORDER BY value AS SELECT " + value + " AS value FROM fares;";
    }
}
