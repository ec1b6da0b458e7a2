package io.mvwatch.checks.check.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class PartsCheckTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private TestDatabase database;

    @BeforeEach
    void createPipeline(TestDatabase fresh) {
        database = fresh;
        database.execute("""
                CREATE TABLE rides (id UInt64, dock UInt64) ENGINE = MergeTree ORDER BY id;
                CREATE TABLE docks (dock UInt64, trips UInt64) ENGINE = SummingMergeTree ORDER BY dock;
                CREATE MATERIALIZED VIEW mv TO docks AS SELECT dock, count() AS trips FROM rides GROUP BY dock;
                CREATE MATERIALIZED VIEW rare ENGINE = MergeTree ORDER BY id AS SELECT id FROM rides WHERE dock = 99999999;
                INSERT INTO rides VALUES (1, 1)""");
    }

    @Test
    void partsThatBypassTheViewLeaveItsTargetStale() {
        Watcher watcher = watcher(new ActivityOptions(HOUR, Duration.ofSeconds(1), HOUR, 1, 0));
        database.execute(
                "SELECT sleep(2.1); OPTIMIZE TABLE rides FINAL; ALTER TABLE rides UPDATE dock = 2 WHERE 1 SETTINGS mutations_sync = 1");
        watcher.staysQuiet(Duration.ofSeconds(1));

        database.execute(
                "CREATE TABLE staged AS rides; INSERT INTO staged VALUES (2, 2); ALTER TABLE staged MOVE PARTITION tuple() TO TABLE rides");
        watcher.untilFinding("mv", FindingCode.GROWTH_ANOMALY, Severity.WARNING, "has received none since");
        assertThat(watcher.findings("rare")).isEmpty();

        database.execute("INSERT INTO rides VALUES (3, 3)");
        assertThat(watcher.findings("mv")).isEmpty();
    }

    @Test
    void growthThatLeavesItsHistoryIsConfirmedAndRecovers() {
        database.execute("SYSTEM STOP MERGES docks");
        Watcher watcher = watcher(new ActivityOptions(HOUR, HOUR, Duration.ZERO, 1, 0));
        for (int interval = 0; interval < 26; interval++) {
            assertThat(insertAndLook(watcher, interval % 2 == 0 ? 1_000 : 50_000, 10))
                    .isEmpty();
        }

        assertThat(insertAndLook(watcher, 1_000, 500)).isEmpty();
        assertThat(insertAndLook(watcher, 1_000, 500))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .endsWith("now gains 500.0 rows for each 1,000 source rows, where it used to gain 0.2 to 10.0.");

        assertThat(insertAndLook(watcher, 1_000, 10)).isEmpty();
    }

    @Test
    void aDiskIsNearlyFullOnlyPastBothThresholds() {
        assertThat(watcher(new ActivityOptions(HOUR, HOUR, HOUR, 0, Long.MAX_VALUE))
                        .findings("mv"))
                .extracting(Finding::subject)
                .containsExactly("disk default");
        assertThat(watcher(new ActivityOptions(HOUR, HOUR, HOUR, 0, 1)).findings("mv"))
                .isEmpty();
        assertThat(watcher(new ActivityOptions(HOUR, HOUR, HOUR, 1, Long.MAX_VALUE))
                        .findings("mv"))
                .isEmpty();
    }

    @Test
    void aProjectionThatOldPartsLackIsANoteUntilItIsBuilt() {
        Watcher watcher = watcher(new ActivityOptions(HOUR, HOUR, HOUR, 1, 0));
        database.execute(
                "ALTER TABLE rides ADD PROJECTION by_dock (SELECT * ORDER BY dock); INSERT INTO rides VALUES (2, 2)");

        Finding gap = watcher.untilFinding("mv", FindingCode.PROJECTION_GAP, Severity.INFO, "1 of 2 parts");

        database.execute(Watcher.advisedStatement(gap));
        watcher.untilQuiet("mv");
    }

    private List<Finding> insertAndLook(Watcher watcher, int rows, int docks) {
        database.execute("INSERT INTO rides SELECT number, number % " + docks + " FROM numbers(" + rows + ")");
        return watcher.findings("mv");
    }

    private Watcher watcher(ActivityOptions options) {
        return new Watcher(database, new SystemCheckOptions(KafkaOptions.DEFAULT, Duration.ZERO, options));
    }
}
