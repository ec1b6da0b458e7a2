package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code sql} and {@code replay-compare --schema}, as a user runs them. */
class OfflineCommandsTest {
    private static final String SCHEMA = """
            CREATE TABLE rides (day Date, dock String, fare Float64) ORDER BY day TTL day + INTERVAL 1 DAY;
            CREATE TABLE daily (day Date, dock String, trips UInt64, loaded DateTime DEFAULT now()) ENGINE = SummingMergeTree ORDER BY (day, dock);
            CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT day, dock, count() AS trips FROM rides GROUP BY ALL;
            CREATE MATERIALIZED VIEW fares ENGINE = AggregatingMergeTree ORDER BY dock AS SELECT dock, avgState(fare) AS fare FROM rides GROUP BY dock;
            CREATE MATERIALIZED VIEW busiest REFRESH EVERY 1 YEAR ENGINE = Memory AS SELECT dock FROM daily GROUP BY dock ORDER BY sum(trips) DESC LIMIT 1;
            """;

    @TempDir
    @SuppressWarnings("NullAway.Init") // Set by JUnit.
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "tsv#`1\ta\\tb\n`",
                "CSV#`1,\"a\tb\"\n`",
                "JSONEachRow#`{\"n\":1,\"s\":\"a\\tb\"}\n`",
                "Pretty#`┌─n─┬─s────┐\n│ 1 │ a\\tb │\n└───┴──────┘\n`"
            })
    void sqlPrintsEachFormat(String format, String expected) throws IOException {
        assertThat(Run.of(
                        "sql",
                        "--format",
                        format,
                        file("a.sql", "\uFEFF-- saved on Windows\r\nSELECT 1 AS n, 'a\\tb' AS s;\r\n")))
                .isEqualTo(new Run(0, expected, ""));
    }

    static Stream<Arguments> faultyScripts() {
        return Stream.of(
                Arguments.of("SELECT 1;\nSELECT (1 FROM t", 2, "line 2, column 11, near \"FROM t\""),
                Arguments.of(
                        "SELECT 1;\nSELECT 1,\n  nope FROM numbers(1)",
                        2,
                        "no column or alias nope (line 3, column 3, near \"nope FROM numbers(1)\")"),
                Arguments.of("SELECT h3IsValid(1)", 3, "does not support function h3IsValid (line 1, column 8"),
                Arguments.of("EXPLAIN SELECT 1", 3, "does not support the statement EXPLAIN"),
                Arguments.of("SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000), 2, "limit of 400 levels"),
                Arguments.of("SELECT " + "1,".repeat(600_000) + "1", 2, "limit of 1,000,000 tokens"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("faultyScripts")
    void sqlNamesTheFaultAndItsPlace(String script, int exit, String message) throws IOException {
        Run run = Run.of("sql", file("a.sql", script));
        assertThat(run.err()).contains(message).hasLineCount(1);
        assertThat(run.exit()).isEqualTo(exit);
    }

    @Test
    void replayPrintsEveryTargetMerged() throws IOException {
        Run run = replay();
        assertThat(run.out())
                .contains(
                        "default.daily should hold 2 rows.",
                        "│ 2020-01-01 │ east │     2 │",
                        "default.busiest should hold 1 row.\n┌─dock─┐\n│ east │",
                        "Checked the definition of 3 views");
        assertThat(run.exit()).isZero();
    }

    @Test
    void unmergedRowsClockColumnsAndFloatNoiseAreNoDifference() throws IOException {
        Run run = replay(
                "--actual",
                        "daily="
                                + file(
                                        "daily.csv",
                                        "dock,day,trips,loaded\neast,2020-01-01,1,2020-01-01\neast,2020-01-01,1,2020-01-01\nwest,2020-01-02,1,2020-01-01\n"),
                "--actual", "fares=" + file("fares.csv", "dock,fare\neast,0.15\nwest,5\n"));
        assertThat(run.out()).contains("default.daily agrees", "default.fares agrees", "loaded was not compared");
        assertThat(run.exit()).isZero();
    }

    @Test
    void aDifferenceIsListedAndFails() throws IOException {
        Run run = replay("--actual", "daily=" + file("daily.csv", "day,dock,trips\n2020-01-01,east,3\n"));
        assertThat(run.out())
                .contains("2 differences")
                .containsPattern("east +2 +3")
                .containsPattern("west +1 +–");
        assertThat(run.exit()).isEqualTo(1);
    }

    @Test
    void aMigrationIsCheckedWithoutRows() throws IOException {
        Run run = Run.of(
                "replay-compare",
                "--schema",
                file("schema.sql", SCHEMA),
                "--schema",
                file("migration.sql", "DROP TABLE daily"));
        assertThat(run.out()).contains("broken-view");
        assertThat(run.exit()).isEqualTo(1);
    }

    @Test
    void whatCannotBeReadIsRefusedWithItsFile() throws IOException {
        assertThat(replay("--insert", "rides=" + file("bad.csv", "day,dock,fare\n2020-01-01,a,free\n"))
                        .err())
                .contains("bad.csv: Cannot parse 'free' as Float64 (line 2, column 3, fare)");
        assertThat(replay("--insert", "ride=a.csv").err()).contains("The schema has no table ride", "default.rides");
        assertThat(replay("--insert", "rides").err()).contains("TABLE=FILE");
        assertThat(replay("--actual", "daily=" + file("keyless.csv", "day,trips\n2020-01-01,1\n"))
                        .err())
                .contains("it lacks dock");
        assertThat(replay("--actual", "fares=" + file("twice.csv", "dock,fare\neast,1\neast,2\n"))
                        .err())
                .contains("export the table with FINAL");
    }

    private Run replay(String... more) throws IOException {
        Stream<String> common = Stream.of(
                "replay-compare",
                "--schema",
                file("schema.sql", SCHEMA),
                "--insert",
                "rides=" + file("first.csv", "day,dock,fare\n2020-01-01,east,0.1\n2020-01-02,west,5\n"),
                "--insert",
                "default.rides="
                        + file("second.jsonl", "{\"day\": \"2020-01-01\", \"dock\": \"east\", \"fare\": 0.2}\n"));
        return Run.of(Stream.concat(common, Stream.of(more)).toArray(String[]::new));
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }
}
