package io.mvwatch.checks.check.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class WiringTest {
    private static final String DAILY =
            "SELECT toDate(ts) AS day, dock, count() AS trips FROM rides GROUP BY day, dock";
    private static final String INSERT =
            "INSERT INTO rides (id, dock, rider, cents) VALUES (1, 'east', 7, 10), (2, 'west', 7, 20);";

    private TestDatabase database;

    @BeforeEach
    void createPipeline(TestDatabase fresh) {
        database = fresh;
        database.execute(Definitions.RIDES
                + "CREATE TABLE daily (day Date, dock String, trips UInt64) ENGINE = SummingMergeTree ORDER BY (day, dock);"
                + "CREATE TABLE totals (dock String, trips UInt64) ENGINE = SummingMergeTree ORDER BY dock;"
                + "CREATE MATERIALIZED VIEW mv TO daily AS " + DAILY);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            quiet                               | SELECT 1
            critical broken-view/target         | DROP TABLE daily SYNC
            critical broken-view/source         | RENAME TABLE rides TO trips
            quiet                               | CREATE TABLE next AS rides; EXCHANGE TABLES rides AND next
            critical schema-drift/outputs       | ALTER TABLE daily RENAME COLUMN trips TO journeys
            quiet                               | ALTER TABLE daily ADD COLUMN tips UInt64
            critical schema-drift/query         | CREATE TABLE next (ts DateTime) ENGINE = Null; EXCHANGE TABLES rides AND next
            critical duplicate-view/other       | CREATE MATERIALIZED VIEW other TO daily AS SELECT dock, COUNT(*) AS trips, toDate(r.ts) AS day FROM rides AS r GROUP BY ALL
            warning duplicate-view/other        | CREATE MATERIALIZED VIEW other TO daily AS SELECT toDate(ts) AS day, dock, count() AS trips FROM rides WHERE cents > 5 GROUP BY ALL
            quiet                               | CREATE MATERIALIZED VIEW other TO daily AS SELECT toDate(ts) AS day, 'all' AS dock, count() AS trips FROM rides GROUP BY ALL
            """)
    void judgesAChange(String expected, String change) {
        database.execute(change);

        assertThat(Definitions.alarms(database, "mv")).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            quiet                                   | SELECT dock, sum(trips) AS trips FROM daily GROUP BY dock
            quiet                                   | SELECT dock, trips FROM daily WHERE trips > 0
            warning block-dependent/partial-rows    | SELECT dock, count() AS trips FROM daily GROUP BY dock
            warning block-dependent/partial-filter  | SELECT dock, trips FROM daily WHERE trips > 100
            warning block-dependent/joins-ancestor  | SELECT d.dock AS dock, d.trips AS trips FROM daily AS d JOIN rides AS r ON r.dock = d.dock
            """)
    void judgesASecondLevel(String expected, String query) {
        database.execute("CREATE MATERIALIZED VIEW second TO totals AS " + query);

        assertThat(Definitions.alarms(database, "second")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DETACH TABLE mv SYNC",
                "CREATE TABLE next AS rides; RENAME TABLE rides TO retired, next TO rides"
            })
    void theAdviceMendsAViewThatIsNotTriggered(String change) {
        database.execute(change);
        assertThat(Definitions.alarms(database, "mv")).startsWith("critical broken-view");

        database.execute(Definitions.correctedDdl(database, "mv") + ";" + INSERT);

        assertThat(Definitions.alarms(database, "mv")).isEqualTo("quiet");
        assertThat(database.query("SELECT sum(trips) FROM daily")).isEqualTo("2\n");
    }

    @Test
    void theAdviceMendsAViewThatReadsAView() {
        database.execute("CREATE MATERIALIZED VIEW second TO totals AS SELECT dock, trips FROM mv");
        assertThat(Definitions.alarms(database, "second")).isEqualTo("critical broken-view/source");

        database.execute(Definitions.correctedDdl(database, "second") + ";" + INSERT);

        assertThat(database.query("SELECT sum(trips) FROM totals")).isEqualTo("2\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE VIEW upstream AS SELECT dock, trips FROM daily",
                "CREATE MATERIALIZED VIEW upstream ENGINE = Memory AS SELECT dock, trips FROM daily",
                "CREATE TABLE upstream AS totals; CREATE MATERIALIZED VIEW filler REFRESH AFTER 1 DAY TO upstream AS SELECT dock, trips FROM daily"
            })
    void aSourceThatClickHouseNeverFiresIsBroken(String upstream) {
        database.execute(
                upstream + "; CREATE MATERIALIZED VIEW second TO totals AS SELECT dock, trips FROM upstream;" + INSERT);

        assertThat(database.query("SELECT count() FROM totals")).isEqualTo("0\n");
        assertThat(Definitions.alarms(database, "second")).isEqualTo("critical broken-view/source");
    }

    @Test
    void aWiderSourceColumnBreaksAState() {
        database.execute(
                "CREATE TABLE riders (u AggregateFunction(uniq, UInt32)) ENGINE = AggregatingMergeTree ORDER BY tuple();"
                        + "CREATE MATERIALIZED VIEW riders_mv TO riders AS SELECT uniqState(rider) AS u FROM rides;"
                        + "ALTER TABLE rides MODIFY COLUMN rider UInt64");

        assertThat(Definitions.alarms(database, "riders_mv")).isEqualTo("critical schema-drift/types-critical");
    }

    @ParameterizedTest(name = "{0}: {1}, {2}")
    @CsvSource({"warning schema-drift/history, 1 YEAR, ''", "quiet, 1 YEAR, APPEND", "quiet, 1 WEEK, ''"})
    void aReplacingRefreshCannotOutliveItsSource(String expected, String targetLifetime, String mode) {
        database.execute(
                "ALTER TABLE rides MODIFY TTL ts + INTERVAL 30 DAY; CREATE TABLE kept AS daily ENGINE = MergeTree ORDER BY day TTL day + INTERVAL "
                        + targetLifetime + "; CREATE MATERIALIZED VIEW kept_mv REFRESH AFTER 1 DAY " + mode
                        + " TO kept EMPTY AS " + DAILY);

        assertThat(Definitions.alarms(database, "kept_mv")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ReplacingMergeTree", "SummingMergeTree"})
    void aStateThatIsFinishedRowByRowIsPartial(String engine) {
        database.execute(
                "CREATE TABLE states (dock String, u AggregateFunction(uniq, UInt32)) ENGINE = AggregatingMergeTree ORDER BY dock;"
                        + "CREATE MATERIALIZED VIEW first TO states AS SELECT dock, uniqState(rider) AS u FROM rides GROUP BY dock;"
                        + "CREATE MATERIALIZED VIEW second ENGINE = " + engine
                        + " ORDER BY dock AS SELECT dock, finalizeAggregation(u) AS riders FROM states");

        assertThat(Definitions.alarms(database, "second")).isEqualTo("warning block-dependent/partial-rows");
    }

    @Test
    void aCycleIsBroken() {
        database.execute("CREATE MATERIALIZED VIEW back TO rides AS SELECT dock FROM daily");

        assertThat(Definitions.alarms(database, "mv")).isEqualTo("critical broken-view/cycle");
    }

    @Test
    void aTargetThatAGrantHidesIsNotCalledMissing() {
        database.execute("DROP TABLE daily SYNC");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(
                    sql -> sql.startsWith("DESCRIBE TABLE"),
                    Fault.error(497, "ACCESS_DENIED", "Not enough privileges"));

            assertThat(Definitions.findings(proxy.url(), new TableName(database.name(), "mv")))
                    .isEmpty();
        }
    }

    @Test
    void theAdviceSplitsAUnion() {
        database.execute(
                "CREATE MATERIALIZED VIEW both TO totals AS SELECT dock, toUInt64(1) AS trips FROM rides UNION ALL SELECT borough, toUInt64(10) FROM docks");

        database.execute(
                Definitions.correctedDdl(database, "both") + ";" + INSERT + "INSERT INTO docks VALUES ('a', 'b', 'c')");

        assertThat(database.query("SELECT sum(trips) FROM totals")).isEqualTo("12\n");
    }

    @Test
    void theAdviceTurnsFinishedValuesIntoStates() {
        database.execute(
                "CREATE TABLE means (dock String, cents Float64, riders UInt64, top UInt32) ENGINE = SummingMergeTree ORDER BY dock;"
                        + "CREATE MATERIALIZED VIEW means_mv TO means AS SELECT dock, avg(rides.cents) AS cents, uniqExact(rider) AS riders, max(id) AS top FROM rides GROUP BY dock");

        database.execute(Definitions.correctedDdl(database, "means_mv") + ";" + INSERT + INSERT
                + "OPTIMIZE TABLE means_states FINAL");

        assertThat(Definitions.alarms(database, "means_mv_v2")).isEqualTo("quiet");
        assertThat(database.query("SELECT avgMerge(cents), uniqExactMerge(riders), max(top) FROM means_states"))
                .isEqualTo("15\t1\t2\n");
    }

    @Test
    void theAdviceLengthensTheSortingKey() {
        database.execute(
                "CREATE TABLE short AS daily ENGINE = SummingMergeTree PARTITION BY toYYYYMM(day) ORDER BY day; CREATE MATERIALIZED VIEW short_mv TO short AS "
                        + DAILY);

        database.execute(
                Definitions.correctedDdl(database, "short_mv") + "; EXCHANGE TABLES short AND short_v2;" + INSERT);

        assertThat(Definitions.alarms(database, "short_mv")).isEqualTo("quiet");
        assertThat(database.query("SELECT count() FROM short FINAL")).isEqualTo("2\n");
    }

    @Test
    void anAsteriskIsANoteUntilItsColumnsMove() {
        database.execute("CREATE TABLE copy AS docks; CREATE MATERIALIZED VIEW copy_mv TO copy AS SELECT * FROM docks");
        assertThat(Definitions.findings(database, "copy_mv"))
                .extracting(Finding::subject)
                .containsExactly("asterisk");

        database.execute("ALTER TABLE docks ADD COLUMN slots UInt8");
        assertThat(Definitions.alarms(database, "copy_mv")).isEqualTo("warning schema-drift/outputs");

        database.execute(Definitions.correctedDdl(database, "copy_mv"));
        assertThat(Definitions.alarms(database, "copy_mv")).isEqualTo("quiet");
    }

    @Test
    void innerTablesAndJoinsGetANote() {
        database.execute(
                "CREATE MATERIALIZED VIEW wide ENGINE = Memory AS SELECT id, borough FROM rides LEFT JOIN docks USING (dock)");

        assertThat(Definitions.findings(database, "wide"))
                .extracting(Finding::code, Finding::severity)
                .containsExactly(
                        tuple(FindingCode.STALE_JOIN, Severity.INFO), tuple(FindingCode.SCHEMA_DRIFT, Severity.INFO));
    }
}
