package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.mvwatch.sandbox.ReceivedQuery;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

@ExtendWith(SandboxExtension.class)
class AuditCommandTest {
    private static final String ODD = "<b>|*x*\u001b[31m";

    private static TestDatabase database;

    @BeforeAll
    static void createViews(TestDatabase fresh) {
        database = fresh;
        database.execute("""
                CREATE TABLE src (ts DateTime('UTC'), shop String) ENGINE = MergeTree ORDER BY ts;
                INSERT INTO src SELECT toDateTime('2026-03-01', 'UTC') + number * 864, '%s' FROM numbers(300);
                CREATE TABLE daily (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
                CREATE MATERIALIZED VIEW late TO daily AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
                CREATE MATERIALIZED VIEW whole ENGINE = MergeTree ORDER BY ts POPULATE AS SELECT ts FROM src;
                CREATE MATERIALIZED VIEW rare ENGINE = MergeTree ORDER BY ts POPULATE AS SELECT ts, geohashEncode(1., toHour(ts) / 2) AS cell FROM src;
                CREATE TABLE stream AS src ENGINE = Null;
                CREATE MATERIALIZED VIEW blind ENGINE = MergeTree ORDER BY ts AS SELECT ts FROM stream;
                INSERT INTO src SELECT toDateTime('2026-03-04', 'UTC') + number * 864, 'east' FROM numbers(200);
                """.formatted(ODD));
    }

    @Test
    void textSaysWhatIsWrongWorstFirst() {
        Run run = audit();
        assertThat(run.exit()).isEqualTo(ExitCode.FAILING);
        assertThat(run.out().replace(database.name(), "shop"))
                .doesNotContain("\u001b")
                .containsSubsequence(
                        "FAILING    shop.late → shop.daily",
                        "replayed 500 rows (100%)",
                        "populate-gap  300 source rows from 2026-03-01 to 2026-03-03 never reached",
                        "never backfilled",
                        "sales expected  actual",
                        "mvwatch repair --url",
                        "add --show-repair or --format sql.",
                        "UNVERIFIED shop.blind",
                        "Null table",
                        "CREATE MATERIALIZED VIEW shop.blind_count",
                        "HEALTHY    shop.rare",
                        "on the server",
                        "HEALTHY    shop.whole",
                        "4 notes are not shown",
                        "4 views",
                        "1 failing, 1 unverified, 2 healthy");
    }

    @Test
    void jsonKeepsTheContract() throws IOException {
        JsonNode view = new ObjectMapper()
                .readTree(audit("--format", "json").out())
                .get("views")
                .get(0);
        assertThat(view.fieldNames())
                .toIterable()
                .contains(
                        "database",
                        "name",
                        "status",
                        "reason",
                        "reasonCode",
                        "nextStep",
                        "method",
                        "coverage",
                        "totalled",
                        "findings");
        assertThat(List.of(
                        view.get("status").asText(),
                        view.get("method").asText(),
                        view.get("coverage").asText()))
                .containsExactly("failing", "replay", "1.0");
        JsonNode finding = view.get("findings").get(0);
        assertThat(finding.fieldNames())
                .toIterable()
                .contains("code", "severity", "summary", "evidence", "advice", "repair");
        assertThat(finding.at("/evidence/difference/examples/rows/0/1").asText())
                .isEqualTo(ODD);
        assertThat(finding.get("repair"))
                .extracting(JsonNode::asText)
                .anyMatch(statement -> statement.startsWith("INSERT INTO " + database.name() + ".daily"))
                .noneMatch(statement -> statement.contains("DELETE"));
    }

    @Test
    void aViewThatAnErrorKeptFromBeingCheckedIsNoPass() {
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            String[] arguments = {"audit", "--url", proxy.url(), "--view", database.name() + ".whole"};
            assertThat(Run.of(arguments).exit()).isEqualTo(ExitCode.NOTHING_FAILING);
            proxy.on(sql -> sql.contains("first_expiry"), Fault.cutMidResult());
            assertThat(Run.of(arguments).exit()).isEqualTo(ExitCode.COULD_NOT_RUN);
        }
    }

    @Test
    void markdownKeepsValuesAsText() {
        assertThat(audit("--format", "markdown", "--show-repair").out())
                .contains("### populate-gap (critical)", "\\<b\\>\\|\\*x\\*", "```sql\nSELECT throwIf(")
                .doesNotContain("<b>");
    }

    @Test
    void junitSkipsWhatWasNotVerified() throws Exception {
        Element suite = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(
                        new StringReader(audit("--format", "junit").out())))
                .getDocumentElement();
        assertThat(Stream.of("tests", "failures", "skipped").map(suite::getAttribute))
                .containsExactly("4", "1", "1");
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .contains("populate-gap", "<b>");
    }

    @Test
    void failOnDecidesTheExitCode() {
        assertThat(onView("audit", "blind").exit()).isEqualTo(ExitCode.NOTHING_FAILING);
        assertThat(onView("audit", "blind", "--fail-on", "unverified").exit()).isEqualTo(ExitCode.FAILING);
    }

    @Test
    void replayNeverFallsBack() {
        assertThat(onView("audit", "rare", "--method", "replay").out()).contains("UNVERIFIED", "geohashEncode");
    }

    @Test
    void explainReadsNoTableData() {
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            Run run = Run.of("audit", "--url", proxy.url(), "--database", database.name(), "--explain");
            assertThat(run.out()).contains("along day", "UNION ALL", "Null table");
            assertThat(proxy.queries())
                    .filteredOn(sql -> sql.contains("FROM " + database.name()))
                    .isNotEmpty()
                    .allMatch(sql -> sql.startsWith("DESCRIBE"));
        }
    }

    @Test
    void aReadOnlyUserSendsNoSettingsAndOthersSendLimits(Sandbox sandbox) {
        for (String user : List.of("strict", "auditor")) {
            int before = sandbox.queries().size();
            assertThat(onView("audit", "whole", "--user", user).out()).startsWith("HEALTHY");
            List<ReceivedQuery> reads = sandbox.queries().stream()
                    .skip(before)
                    .filter(query -> query.sql().contains(database.name() + ".src"))
                    .toList();
            assertThat(reads)
                    .isNotEmpty()
                    .allSatisfy(query -> assertThat(query.parameters()
                                    .keySet()
                                    .containsAll(List.of(
                                            "max_execution_time", "max_memory_usage", "priority", "log_comment")))
                            .isEqualTo(user.equals("auditor")));
        }
    }

    @Test
    void replayCompareListsKeysSideBySide() {
        Run run = onView("replay-compare", "late");
        assertThat(run.exit()).isEqualTo(ExitCode.FAILING);
        assertThat(run.out())
                .containsPattern("2026-03-01 .* 100 +–  differs\n")
                .containsPattern("2026-03-05  east +100 +100\n")
                .contains("5 keys expected, 3 differences");
    }

    @Test
    void replayCompareKeepsToItsRange() {
        Run run = onView("replay-compare", "late", "--from", "2026-03-04", "--to", "2026-03-05 00:00");
        assertThat(run.out())
                .contains("2026-03-04", "is healthy: 1 key expected")
                .doesNotContain("2026-03-03", "2026-03-05");
        assertThat(run.exit()).isEqualTo(ExitCode.NOTHING_FAILING);
    }

    @Test
    void replayCompareSaysWhatItCannotDo() {
        assertThat(onView("replay-compare", "rare").exit()).isEqualTo(ExitCode.UNSUPPORTED);
        onView("replay-compare", "blind").assertRefused("cannot be replayed", "Null table");
        onView("replay-compare", "late", "--from", "yesterday").assertRefused("--from", "is not a time");
        onView("replay-compare", "late", "--from", "2030-01-01").assertRefused("no rows");
    }

    private static Run audit(String... flags) {
        return Run.of(Stream.concat(
                        Stream.of("audit", "--url", database.url(), "--database", database.name()), Stream.of(flags))
                .toArray(String[]::new));
    }

    private static Run onView(String command, String view, String... flags) {
        return Run.of(Stream.concat(
                        Stream.of(command, "--url", database.url(), "--view", database.name() + "." + view),
                        Stream.of(flags))
                .toArray(String[]::new));
    }
}
