package io.mvwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.OutputFormat;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.StatementText;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What migration folders hold that the embedded ClickHouse cannot run beside the engine: access control, Keeper, other systems and time. */
class MigrationsTest {
    private final Engine engine = new Engine();

    private String run(Engine on, String script) {
        StringBuilder printed = new StringBuilder();
        on.execute(
                script, result -> OutputFormat.TSV.write(result.fields(), result.blocks(), on.zone(), printed::append));
        return printed.toString();
    }

    @Test
    void statementsThatBearOnNoViewArePassedOver() {
        List<String> statements = List.of(
                "CREATE USER IF NOT EXISTS etl@'%' ON CLUSTER c IDENTIFIED WITH sha256_password BY 'a;b' DEFAULT ROLE r SETTINGS readonly = 1",
                "ALTER USER etl RENAME TO loader",
                "CREATE ROLE OR REPLACE r",
                "GRANT SELECT(n), INSERT ON db.t TO r WITH GRANT OPTION",
                "REVOKE ALL ON *.* FROM r",
                "SET DEFAULT ROLE r TO loader",
                "CREATE ROW POLICY p ON t FOR SELECT USING n = 1 TO r",
                "CREATE QUOTA q FOR INTERVAL 1 HOUR MAX queries = 10 TO r",
                "CREATE SETTINGS PROFILE s SETTINGS max_threads = 1 READONLY TO r",
                "CREATE NAMED COLLECTION store AS url = 'x', token = 'y' NOT OVERRIDABLE",
                "DROP USER IF EXISTS loader",
                "KILL MUTATION WHERE table = 't'",
                "SYSTEM RELOAD CONFIG ON CLUSTER c",
                "SYSTEM SYNC REPLICA t LIGHTWEIGHT",
                "SYSTEM FLUSH LOGS query_log, part_log");
        statements.forEach(
                statement -> SandboxExtension.shared().query("SELECT formatQuery(" + Quoting.string(statement) + ")"));
        assertThat(run(
                        engine,
                        "CREATE TABLE t (n UInt8) ENGINE = Memory; INSERT INTO t VALUES (2);"
                                + String.join(";\n", statements) + "; SELECT * FROM t"))
                .isEqualTo("2\n");
    }

    @Test
    void aReplicatedSchemaIsOneNode() {
        assertThat(run(engine, """
                CREATE DATABASE shop ON CLUSTER '{cluster}' ENGINE = Replicated('/clickhouse/shop', '{shard}', '{replica}');
                CREATE TABLE shop.sales ON CLUSTER '{cluster}' (k UInt8, n UInt8) ENGINE = SharedMergeTree ORDER BY k;
                CREATE TABLE shop.sums ON CLUSTER '{cluster}' (k UInt8, n UInt64)
                  ENGINE = ReplicatedSummingMergeTree('/clickhouse/{shard}/{database}/{table}', '{replica}', n) ORDER BY k;
                CREATE TABLE shop.sums_all ON CLUSTER '{cluster}' AS shop.sums ENGINE = Distributed('{cluster}', shop, sums, k);
                CREATE MATERIALIZED VIEW shop.mv ON CLUSTER '{cluster}' TO shop.sums_all AS SELECT k, n FROM shop.sales;
                INSERT INTO shop.sales VALUES (1, 2), (1, 3);
                SELECT * FROM shop.sums_all FINAL""")).isEqualTo("1\t5\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE TABLE other (k UInt64) ENGINE = PostgreSQL('db.invalid:5432', 'd', 't', 'u', 'secret') | SELECT * FROM other",
                "CREATE TABLE other (k UInt64) ENGINE = S3('https://s3.invalid/b', 'id', 'secret', CSV) PARTITION BY k | INSERT INTO other VALUES (1)",
                "CREATE TABLE other ENGINE = URL('https://files.invalid/a?secret', CSV) | DESCRIBE other",
                "CREATE TABLE other AS remote('db.invalid', d.t, 'u', 'secret') | SELECT * FROM other",
                "CREATE DATABASE other ENGINE = MySQL('db.invalid:3306', 'd', 'u', 'secret') | SELECT * FROM other.t",
                "CREATE DICTIONARY other (k UInt64, v UInt8) PRIMARY KEY k SOURCE(MYSQL(port 3306 password 'secret' replica(host 'db.invalid' priority 1) db 'd' table 't')) LIFETIME(9) LAYOUT(FLAT()); SYSTEM RELOAD DICTIONARY other | SELECT dictGet('other', 'v', 1)",
                "CREATE DICTIONARY other (k UInt64, v UInt8) PRIMARY KEY k SOURCE(CLICKHOUSE(HOST 'db.invalid' PASSWORD 'secret' TABLE 't')) LIFETIME(9) LAYOUT(FLAT()) | SELECT * FROM other"
            })
    void whatLiesInAnotherSystemIsDeclinedOnlyWhenItIsUsed(String create, String use) {
        engine.execute(create);
        assertThatThrownBy(() -> engine.execute(use))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageNotContaining("secret");
        engine.execute(create.startsWith("CREATE DATABASE") ? "DROP DATABASE other" : "DROP TABLE other");
        assertThat(engine.tables()).isEmpty();
    }

    @Test
    void aViewOverADictionaryOfAnotherSystemIsDeclinedAtTheInsert() {
        engine.execute("""
                CREATE DICTIONARY d (k UInt64, v UInt8) PRIMARY KEY k SOURCE(HTTP(URL 'https://files.invalid' FORMAT 'CSV')) LIFETIME(9) LAYOUT(HASHED());
                CREATE TABLE s (k UInt64) ENGINE = Null;
                CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT dictGet('d', 'v', k) AS v, count() AS n FROM s GROUP BY v""");
        assertThatThrownBy(() -> engine.execute("INSERT INTO s VALUES (1)"))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("HTTP");
    }

    @Test
    void dictionariesReloadAndBuffersFlushAsTheClockMoves() {
        AtomicLong seconds = new AtomicLong();
        Engine timed = new Engine(
                ((InstantSource) () -> Instant.ofEpochSecond(seconds.get())).withZone(ZoneOffset.UTC),
                Engine.defaultMemoryLimit());
        String look = "SELECT dictHas('d', 1), (SELECT count() FROM t)";
        timed.execute("""
                CREATE TABLE t (k UInt64) ENGINE = Memory;
                CREATE TABLE b AS t ENGINE = Buffer(default, t, 1, 10, 60, 1000, 1000, 1000000, 1000000);
                CREATE DICTIONARY d (k UInt64) PRIMARY KEY k SOURCE(CLICKHOUSE(TABLE t)) LIFETIME(MIN 100 MAX 300) LAYOUT(HASHED());
                INSERT INTO b VALUES (1)""");
        assertThat(LongStream.of(0, 60, 61, 300).mapToObj(now -> {
                    seconds.set(now);
                    return run(timed, look);
                }))
                .containsExactly("0\t0\n", "0\t0\n", "0\t1\n", "1\t1\n");
    }

    @Test
    void aScriptRunsOneStatementAtATimeAndGoesOnAfterAFailure() {
        String script = """
                -- A comment; with a semicolon.
                CREATE TABLE t (s String) ENGINE = Memory;;
                CREATE TABLE broken (s String ENGINE = Memory;
                INSERT INTO t FORMAT CSV
                it's; fine;
                SELECT ¿ FROM t; SELECT '\\xZZ;';
                CREATE TABLE IF NOT EXISTS default.shapes (p Point) ENGINE = Memory;
                INSERT INTO t VALUES (';') /* ; */ ;
                SELECT * FROM t ORDER BY s;
                SELECT 'never closed; SELECT 1""";
        List<String> outcomes = new ArrayList<>();
        for (StatementText statement : Sql.split(script)) {
            try {
                engine.execute(
                        statement.parse(),
                        result -> outcomes.add(result.toBlock().column(0).getString(1)));
                outcomes.add(statement.line() + " ran");
            } catch (EngineException failure) {
                assertThat(failure).hasMessageContaining("line " + statement.line() + ",");
                outcomes.add(statement.line() + " " + failure.getClass().getSimpleName()
                        + statement.subject().map(name -> " " + name).orElse(""));
            }
        }
        assertThat(outcomes)
                .containsExactly(
                        "2 ran",
                        "3 SyntaxException broken",
                        "4 ran",
                        "6 SyntaxException",
                        "6 SyntaxException",
                        "7 UnsupportedException default.shapes",
                        "8 ran",
                        "it's; fine",
                        "9 ran",
                        "10 SyntaxException");
    }

    @Test
    void whatNeedsADeclinedTableIsDeclinedUntilThatIsReplaced() {
        engine.execute(
                "CREATE TABLE s (n UInt8) ENGINE = Null; CREATE TABLE t AS s; CREATE MATERIALIZED VIEW mv TO t AS SELECT n FROM s");
        engine.decline(TableName.unqualified("t"), "type Point");
        assertThat(engine.declined()).containsExactly(Map.entry(new TableName("default", "t"), "type Point"));
        for (String statement :
                List.of("INSERT INTO s VALUES (1)", "ALTER TABLE t ADD COLUMN m UInt8", "CREATE TABLE u AS t")) {
            assertThatThrownBy(() -> engine.execute(statement))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("type Point, needed for default.t");
        }
        assertThat(
                        run(
                                engine,
                                "DROP TABLE t; CREATE TABLE t (n UInt8) ENGINE = Memory; INSERT INTO s VALUES (1); SELECT * FROM t"))
                .isEqualTo("1\n");
    }

    @Test
    void messagesThatAViewDeclinesDoNotHoldUpLaterStatements() {
        engine.execute("""
            CREATE TABLE topic (n UInt8) ENGINE = Kafka('broker.invalid', 't', 'g', 'CSV');
            CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT _offset AS position FROM topic""");
        assertThatThrownBy(() -> engine.execute("INSERT INTO topic VALUES (1)"))
                .isInstanceOf(UnsupportedException.class);
        assertThat(run(engine, "SELECT 1")).isEqualTo("1\n");
    }
}
