package io.mvwatch.checks.check.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.check.system.Watcher;
import io.mvwatch.checks.check.system.WholeAudit;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SandboxExtension.class)
class RefreshAuditTest {
    private static final String RIDES = """
            CREATE TABLE rides (dock UInt8, cents UInt32) ENGINE = MergeTree PARTITION BY dock ORDER BY cents;
            INSERT INTO rides SELECT number % 3, number FROM numbers(30);
            """;

    @ParameterizedTest(name = "{2}: {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            healthy                | REPLAY | SELECT 1
                    healthy                | NONE   | INSERT INTO rides VALUES (7, 7)
                    healthy                | REPLAY | ALTER TABLE rides DROP PARTITION 1
                    failing missing-rows   | REPLAY | ALTER TABLE totals DROP PARTITION 1
                    failing missing-rows   | NONE   | SELECT sleep(1); INSERT INTO rides VALUES (7, 7); TRUNCATE TABLE totals
                    failing surplus-rows   | REPLAY | INSERT INTO totals (dock, trips) VALUES (1, 5)
                    failing value-mismatch | REPLAY | ALTER TABLE totals UPDATE cents = 1 WHERE dock = 1 SETTINGS mutations_sync = 1
            """)
    void comparesAReplacingRefreshWhileItsSourcesStandStill(
            String verdict, Method method, String change, TestDatabase database) {
        database.execute(RIDES + """
                CREATE TABLE totals (dock UInt8, trips UInt64, cents UInt64, loaded DateTime64(6)) ENGINE = MergeTree PARTITION BY dock ORDER BY dock;
                SELECT sleep(1);
                CREATE MATERIALIZED VIEW mv REFRESH AFTER 1 DAY TO totals AS
                SELECT dock, count() AS trips, sum(cents) AS cents, now64(6) AS loaded FROM rides GROUP BY dock;
                SYSTEM WAIT VIEW mv;""" + change);

        ViewReport report = WholeAudit.of(database, "mv", WholeAudit.QUICK);

        assertThat(WholeAudit.verdict(report)).isEqualTo(verdict);
        assertThat(report.verification().method()).isEqualTo(method);
        report.findings()
                .forEach(finding -> database.execute(Watcher.advisedStatement(finding) + "; SYSTEM WAIT VIEW mv"));
        assertThat(WholeAudit.of(database, "mv", WholeAudit.QUICK).status()).isEqualTo(Status.HEALTHY);
    }

    @Test
    void aQueryThatReadsTheClockIsComparedAsOfItsRefresh(TestDatabase database) {
        database.execute("""
                CREATE TABLE rides (ts DateTime) ENGINE = MergeTree ORDER BY ts;
                INSERT INTO rides SELECT now() - 1800 - number * 3600 FROM numbers(48);
                SELECT sleep(1);
                CREATE TABLE recent AS rides;
                CREATE MATERIALIZED VIEW mv REFRESH AFTER 1 DAY TO recent AS SELECT ts FROM rides WHERE ts > now() - INTERVAL 1 DAY;
                SYSTEM WAIT VIEW mv""");
        ViewReport report = WholeAudit.of(database, "mv", WholeAudit.QUICK);
        assertThat(report.status()).isEqualTo(Status.HEALTHY);
        assertThat(report.verification().sourceRows()).isBetween(23L, 25L);
        database.execute("ALTER TABLE recent DELETE WHERE ts > now() - 3600 SETTINGS mutations_sync = 1");
        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo("failing missing-rows");
    }

    @Test
    void aViewThatHasNeverRunIsUnverified(TestDatabase database) {
        database.execute(RIDES
                + "CREATE MATERIALIZED VIEW mv REFRESH AFTER 1 DAY ENGINE = Memory EMPTY AS SELECT cents FROM rides");

        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo("unverified");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"today(), failing surplus-rows", "now(), at-risk surplus-rows", "toDateTime(0), failing surplus-rows"})
    void findsARepeatedSnapshotUntilItIsDeleted(String stamp, String verdict, TestDatabase database) {
        createSnapshots(database, "AFTER 1 DAY", stamp);
        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo("healthy");

        database.execute("SELECT sleep(1); SYSTEM REFRESH VIEW mv; SYSTEM WAIT VIEW mv");
        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo(verdict);

        database.execute("OPTIMIZE TABLE snapshots FINAL DEDUPLICATE BY dock");
        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo("healthy");
    }

    @Test
    void findsASkippedSnapshotUntilItIsFilledIn(TestDatabase database) {
        createSnapshots(database, "EVERY 1 DAY", "today()");
        database.execute("INSERT INTO snapshots (taken) SELECT today() - arrayJoin([1, 3, 4, 9])");

        assertThat(WholeAudit.of(database, "mv", WholeAudit.QUICK).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding)
                            .extracting(Finding::code, Finding::severity)
                            .containsExactly(FindingCode.REFRESH_MISSED, Severity.WARNING);
                    assertThat(finding.summary()).contains("has 1 gap between its snapshots");
                });

        database.execute("INSERT INTO snapshots (taken) SELECT today() - 2");
        assertThat(WholeAudit.verdict(WholeAudit.of(database, "mv", WholeAudit.QUICK)))
                .isEqualTo("healthy");
    }

    private static void createSnapshots(TestDatabase database, String schedule, String stamp) {
        database.execute(RIDES
                + "CREATE TABLE snapshots (taken DateTime, dock UInt8, trips UInt64) ENGINE = MergeTree ORDER BY dock;"
                + "CREATE MATERIALIZED VIEW mv REFRESH " + schedule + " APPEND TO snapshots AS SELECT " + stamp
                + " AS taken, dock, count() AS trips FROM rides GROUP BY dock; SYSTEM WAIT VIEW mv");
    }
}
