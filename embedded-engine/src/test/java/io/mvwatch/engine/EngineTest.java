package io.mvwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.OutputFormat;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be staged on the sandbox: a clock, a broker, an insert during POPULATE, and the limits. */
class EngineTest {
    private static final TableName SOURCE = TableName.unqualified("s");

    private Instant now = Instant.parse("2026-01-05T10:20:00Z");
    private final InstantSource time = () -> now;
    private final Engine engine = new Engine(time.withZone(ZoneOffset.UTC), 32L << 20);

    @Test
    void theDocumentedExampleRuns() {
        engine.execute("""
                CREATE TABLE rides (dock String, cents UInt32) ENGINE = Null;
                CREATE MATERIALIZED VIEW takings ENGINE = SummingMergeTree ORDER BY dock
                  AS SELECT dock, sum(cents) AS cents FROM rides GROUP BY dock""");
        engine.insert(
                TableName.unqualified("rides"), engine.query("SELECT 'east' AS dock, number AS cents FROM numbers(4)"));
        assertThat(engine.query("SELECT cents FROM takings FINAL")
                        .column("cents")
                        .getLong(0))
                .isEqualTo(6);
    }

    @Test
    void piecesOfOneInsertAreOneBlock() {
        engine.execute(
                "CREATE TABLE s (n UInt8, m UInt8 MATERIALIZED 1) ENGINE = Memory; CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT count() AS c, sum(m) AS m FROM s");
        Block piece = engine.query("SELECT 7 AS m, number AS n, 'ignored' AS other FROM numbers(70000)");
        engine.insert(SOURCE, List.of(piece, piece));
        assertThat(rows("SELECT * FROM v")).isEqualTo("140000\t980000\n");
    }

    @Test
    void listedDefinitionsRebuildTheSchema() {
        engine.execute(
                "CREATE TABLE s (n UInt8, d DEFAULT n + 1) ORDER BY n; INSERT INTO s (n) VALUES (1); CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT d FROM s");
        assertThat(engine.tables())
                .extracting(table -> Sql.print(table.definition()))
                .containsExactly(
                        "CREATE TABLE default.s (`n` UInt8, `d` UInt16 DEFAULT n + 1) ENGINE = MergeTree ORDER BY n",
                        "CREATE MATERIALIZED VIEW default.v (`d` UInt16) ENGINE = Memory AS SELECT d FROM default.s");
        assertThat(engine.table(SOURCE).rows()).isEqualTo(1);
    }

    @Test
    void rowsInsertedDuringPopulateNeverReachTheView() {
        engine.execute("CREATE TABLE s (n UInt8) ORDER BY n; INSERT INTO s VALUES (1)");
        engine.populate(
                "CREATE MATERIALIZED VIEW v ORDER BY n POPULATE AS SELECT n FROM s",
                () -> engine.execute("INSERT INTO s VALUES (2)"));
        engine.execute("INSERT INTO s VALUES (3)");
        assertThat(rows("SELECT n FROM s")).isEqualTo("1\n2\n3\n");
        assertThat(rows("SELECT n FROM v")).isEqualTo("1\n3\n");
    }

    @Test
    void aKafkaTableKeepsNothingAndPausesWithoutAView() {
        String view = "CREATE MATERIALIZED VIEW v TO t AS SELECT n FROM s";
        engine.execute(
                "CREATE TABLE s (n UInt8) ENGINE = Kafka('broker:9092', 'topic', 'group', 'CSV'); CREATE TABLE t (n UInt8) ORDER BY n;"
                        + view + "; INSERT INTO s VALUES (1)");
        assertThat(engine.table(SOURCE).rows()).isZero();
        assertThatThrownBy(() -> engine.query("SELECT n FROM s"))
                .isInstanceOf(ExecutionException.class)
                .hasMessageContaining("Kafka");
        engine.execute("DROP VIEW v; INSERT INTO s VALUES (2)");
        assertThat(rows("SELECT n FROM t")).isEqualTo("1\n");
        engine.execute(view);
        assertThat(rows("SELECT n FROM t")).isEqualTo("1\n2\n");
    }

    @Test
    void aThrowingViewStallsAKafkaTableUntilItIsMended() {
        engine.execute(
                "CREATE TABLE s (n UInt8) ENGINE = Kafka; CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT intDiv(4, n) AS q FROM s");
        assertThatThrownBy(() -> engine.execute("INSERT INTO s VALUES (0), (2)"))
                .hasMessageContaining("In the view default.v");
        assertThat(engine.table(SOURCE).rows()).isEqualTo(2);
        engine.execute("ALTER TABLE v MODIFY QUERY SELECT intDivOrZero(4, n) AS q FROM s");
        assertThat(rows("SELECT q FROM v")).isEqualTo("0\n2\n");
    }

    @Test
    void virtualKafkaColumnsAreGivenAndNeverMadeUp() {
        engine.execute(
                "CREATE TABLE s (n UInt8) ENGINE = Kafka; CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT *, _offset FROM s");
        engine.insert(SOURCE, engine.query("SELECT 1 AS n, 40 AS _offset"));
        assertThat(rows("SELECT * FROM v")).isEqualTo("1\t40\n");
        assertThatThrownBy(() -> engine.execute("INSERT INTO s VALUES (2)"))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("_offset");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EVERY 1 HOUR APPEND                  | ''    | 10:20 11:00 12:00
            EVERY 1 HOUR OFFSET 30 MINUTE APPEND | EMPTY | 10:30 11:30
            AFTER 50 MINUTE APPEND               | ''    | 10:20 11:10 12:00
            AFTER 50 MINUTE APPEND               | EMPTY | 11:10 12:00
            EVERY 1 HOUR                         | ''    | 12:00
            """)
    void refreshesFollowTheClock(String refresh, String empty, String times) {
        engine.execute("CREATE MATERIALIZED VIEW v REFRESH " + refresh + " ENGINE = Memory " + empty
                + " AS SELECT formatDateTime(now(), '%R') AS at");
        passMinutes(120);
        assertThat(rows("SELECT at FROM v").lines()).containsExactly(times.split(" ", -1));
    }

    @Test
    void randomizedRefreshesStayNearTheirSlots() {
        engine.execute(
                "CREATE MATERIALIZED VIEW v REFRESH EVERY 1 HOUR RANDOMIZE FOR 20 MINUTE APPEND ENGINE = Memory EMPTY AS SELECT (toMinute(now()) + 30) % 60 - 30 AS shift");
        passMinutes(600);
        assertThat(rows("SELECT count(), max(abs(shift)) <= 10, uniqExact(shift) > 3 FROM v"))
                .isEqualTo("10\t1\t1\n");
    }

    @Test
    void aViewWaitsForTheOneItDependsOn() {
        engine.execute("""
                CREATE MATERIALIZED VIEW z REFRESH EVERY 1 HOUR ENGINE = Memory AS SELECT toHour(now()) AS hour;
                CREATE MATERIALIZED VIEW a REFRESH EVERY 1 HOUR DEPENDS ON z APPEND ENGINE = Memory AS SELECT hour, toMinute(now()) AS minute FROM z""");
        passMinutes(60);
        engine.execute("SYSTEM STOP VIEW z");
        passMinutes(60);
        engine.execute("SYSTEM START VIEW z");
        assertThat(rows("SELECT * FROM a")).isEqualTo("10\t20\n11\t0\n12\t20\n");
    }

    @Test
    void rowsExpireByTheClockWhenPartsMerge() {
        engine.execute(
                "CREATE TABLE s (ts DateTime) ORDER BY ts TTL ts + INTERVAL 1 HOUR; INSERT INTO s VALUES (now()); OPTIMIZE TABLE s FINAL");
        passMinutes(60);
        assertThat(engine.table(SOURCE).rows()).isEqualTo(1);
        engine.execute("OPTIMIZE TABLE s FINAL");
        assertThat(engine.table(SOURCE).rows()).isZero();
    }

    @Test
    void moreRowsThanFitInMemoryStreamThroughAView() {
        engine.execute("""
                CREATE TABLE s (n UInt64) ENGINE = Null;
                CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT count() AS c FROM s;
                INSERT INTO s SELECT number FROM numbers(10000000)""");
        assertThat(rows("SELECT sum(c) FROM v")).isEqualTo("10000000\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE s ORDER BY number AS SELECT number FROM system.numbers",
                "SELECT number FROM system.numbers GROUP BY number",
                "CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY ENGINE = Memory AS SELECT number FROM system.numbers"
            })
    void dataPastTheMemoryLimitIsRefused(String sql) {
        assertThatThrownBy(() -> engine.execute(sql))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("memory limit of 32 MiB")
                .hasMessageNotContaining("The statement needs");
    }

    @Test
    void viewsThatReadOneAnotherAreRefused() {
        engine.execute(
                "CREATE VIEW a AS SELECT 1 AS n; CREATE VIEW b AS SELECT n FROM a; CREATE OR REPLACE VIEW a AS SELECT n FROM b");
        assertThatThrownBy(() -> engine.query("SELECT n FROM a")).isInstanceOf(LimitException.class);
    }

    @Test
    void replicatedEnginesAndClusterClausesActAsTheirBase() {
        engine.execute("""
                CREATE TABLE s ON CLUSTER '{cluster}' (k UInt8, v UInt8) ENGINE = ReplicatedReplacingMergeTree('/t/{shard}', '{replica}', v) ORDER BY k;
                CREATE MATERIALIZED VIEW m ON CLUSTER c ENGINE = SharedSummingMergeTree ORDER BY k DEFINER = reader SQL SECURITY DEFINER AS SELECT * FROM s;
                INSERT INTO s VALUES (1, 5), (1, 2)""");
        assertThat(rows("SELECT * FROM s") + rows("SELECT * FROM m")).isEqualTo("1\t5\n1\t7\n");
    }

    private void passMinutes(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            now = now.plusSeconds(60);
            engine.catchUp();
        }
    }

    private String rows(String select) {
        StringBuilder text = new StringBuilder();
        engine.execute(
                select,
                result -> OutputFormat.TSV.write(result.fields(), result.blocks(), engine.zone(), text::append));
        return text.toString();
    }

    @Test
    void rowsThatAreSureNotToFitAreRefusedBeforeAnyIsStored() {
        Engine small = new Engine(Clock.systemUTC(), 64 << 20);
        small.execute(
                "CREATE TABLE t (n UInt64) ORDER BY n; CREATE TABLE sums (k UInt8, n UInt64) ENGINE = SummingMergeTree ORDER BY k");

        assertThatThrownBy(() -> small.execute("INSERT INTO t SELECT number FROM numbers(9000000)"))
                .isInstanceOf(LimitException.class);
        assertThat(small.table(TableName.unqualified("t")).rows()).isZero();
        small.execute(
                "INSERT INTO t SELECT number FROM numbers(9000000) LIMIT 5; INSERT INTO sums SELECT 1, 1 FROM numbers(9000000)");
        assertThat(small.query("SELECT sum(n) + (SELECT count() FROM t) FROM sums")
                        .column(0)
                        .getLong(0))
                .isEqualTo(9_000_005);
    }
}
