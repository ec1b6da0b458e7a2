package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class CheckCommandTest {
    private static final String SCHEMA = """
            CREATE TABLE rides (ts DateTime, dock String, cents UInt32) ENGINE = MergeTree ORDER BY ts;
            CREATE TABLE towns (dock String, town String) ENGINE = MergeTree ORDER BY dock;
            CREATE DICTIONARY town_of (dock String, town String) PRIMARY KEY dock SOURCE(CLICKHOUSE(TABLE 'towns')) LAYOUT(COMPLEX_KEY_HASHED()) LIFETIME(0);
            CREATE TABLE takings (town String, cents UInt64) ENGINE = SummingMergeTree ORDER BY town;
            CREATE MATERIALIZED VIEW by_town TO takings AS SELECT dictGet(town_of, 'town', dock) AS town, sum(cents) AS cents FROM rides GROUP BY town;
            CREATE MATERIALIZED VIEW cells ENGINE = MergeTree ORDER BY cell AS SELECT mortonEncode(length(dock), length(town)) AS cell FROM towns;
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeMigrations() throws IOException {
        Files.writeString(folder.resolve("1_schema.sql"), SCHEMA);
        Files.writeString(folder.resolve("2 start over.sql"), "-- Start over.\nTRUNCATE TABLE takings;");
    }

    @Test
    void textGivesTheFileAndLineOfAffectedViewsOnly() {
        Run run = check("--from", "2");

        assertThat(run.exit()).isEqualTo(ExitCode.FAILING);
        assertThat(run.out())
                .startsWith("FAILING    default.by_town → default.takings\n  " + folder
                        + "/2 start over.sql:2\n  missing-rows ")
                .endsWith("1 migration affects 1 of 2 views: 1 failing.\n")
                .doesNotContain("cells");
    }

    @Test
    void jsonIsThatOfAnAuditWithPlaces() throws IOException {
        JsonNode views = new ObjectMapper()
                .readTree(check("--from", "2", "--format", "json").out())
                .get("views");

        assertThat(views)
                .extracting(view ->
                        view.get("name").asText() + " " + view.get("status").asText() + " " + view.get("affected"))
                .containsExactly("by_town failing true", "cells unverified false");
        assertThat(views.at("/0/findings/0/code").asText()
                        + views.at("/0/findings/0/file").asText()
                        + views.at("/0/findings/0/line"))
                .isEqualTo("missing-rows" + folder + "/2 start over.sql2");
    }

    @Test
    void sarifPutsTheFindingOnItsLine() throws IOException {
        JsonNode result = new ObjectMapper()
                .readTree(check("--from", "2", "--format", "sarif").out())
                .at("/runs/0/results/0");

        assertThat(result.get("ruleId").asText() + " " + result.get("level").asText())
                .isEqualTo("missing-rows error");
        assertThat(result.at("/locations/0/physicalLocation/artifactLocation/uri")
                        .asText())
                .endsWith("/2%20start%20over.sql");
        assertThat(result.at("/locations/0/physicalLocation/region/startLine").asInt())
                .isEqualTo(2);
    }

    @Test
    void markdownAndJunitGiveThePlaceToo() {
        assertThat(check("--from", "2", "--format", "markdown").out())
                .startsWith("# Check of migrations\n\n1 migration affects")
                .contains("over.sql:2: default.takings loses history");
        assertThat(check("--from", "2", "--format", "junit").out())
                .contains("failures=\"1\"", "over.sql:2: default.takings loses history");
    }

    @Test
    void withoutFromTheTablesHaveNoHistoryToLose() {
        assertThat(check().exit()).isEqualTo(ExitCode.NOTHING_FAILING);
        assertThat(check("--fail-on", "unverified").exit()).isEqualTo(ExitCode.FAILING);
    }

    @Test
    void takesTheSchemaFromAServerAndWritesNothing(TestDatabase database) throws IOException {
        database.execute(SCHEMA + "INSERT INTO takings VALUES ('Leeds', 5)");
        Files.writeString(folder.resolve("1_schema.sql"), "${not read}");

        Run run = check("--from", "2", "--url", database.url(), "--database", database.name());

        assertThat(run.out()).contains("FAILING    " + database.name() + ".by_town", "loses history");
        assertThat(database.query("SELECT sum(cents) FROM takings").strip()).isEqualTo("5");
    }

    @Test
    void badInputGetsOneSentence() throws IOException {
        check("--from", "3_missing.sql").assertRefused("--from 3_missing.sql is not among the migrations");
        check("--var", "cluster").assertRefused("--var takes NAME=VALUE");
        check("--insert", "takings=" + folder.resolve("1_schema.sql"))
                .assertRefused("--insert takings names no table", "default.rides");
        Run.of("check", folder.resolve("none").toString()).assertRefused("There is no file or folder");
        Run.of("check", Files.createDirectory(folder.resolve("empty")).toString())
                .assertRefused("holds no .sql file");
    }

    private Run check(String... flags) {
        return Run.of(Stream.concat(Stream.of("check", folder.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }
}
