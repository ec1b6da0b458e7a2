package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.check.kafka.BrokerAccess;
import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.Access;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the grants of config/grants.sql on a server that has a use for each, and then leaves out each in turn. */
class DocumentedGrantsTest {
    private static final String SCHEMA = """
            CREATE DATABASE shop; USE shop;
            CREATE TABLE local_orders (id UInt64, day Date, shop UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE orders_all AS local_orders ENGINE = Distributed(pair, shop, local_orders);
            CREATE DICTIONARY names (shop UInt64, name String) PRIMARY KEY shop SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0);
            CREATE TABLE local_named (id UInt64, name String) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW looks_up TO local_named AS SELECT id, dictGet('shop.names', 'name', shop) AS name FROM local_orders;
            CREATE TABLE local_daily (day Date, orders UInt64) ENGINE = SummingMergeTree ORDER BY day;
            CREATE MATERIALIZED VIEW lossy TO local_daily AS SELECT day, count() AS orders FROM local_orders GROUP BY day;
            CREATE MATERIALIZED VIEW detached ENGINE = MergeTree ORDER BY id AS SELECT id FROM local_orders;
            INSERT INTO local_orders SELECT number, toDate('2026-03-01') + number %% 3, number %% 3 FROM numbers(30);
            DELETE FROM local_daily WHERE day = '2026-03-02';
            DETACH TABLE detached PERMANENTLY;
            CREATE TABLE latest (id UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW refreshed REFRESH EVERY 1 YEAR TO latest AS SELECT id FROM local_orders;
            CREATE TABLE queue (id UInt64) ENGINE = Kafka('127.0.0.1:%d', 'orders', '{database}', 'JSONEachRow')
                SETTINGS kafka_flush_interval_ms = 50, kafka_poll_timeout_ms = 20;
            CREATE TABLE local_stored (id UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW pump TO local_stored AS SELECT id FROM queue""";

    /** The sandbox keeps no logs, and forgets these stand-ins whenever it takes new grants. */
    private static final String LOGS = """
            CREATE VIEW system.query_views_log AS SELECT today() AS event_date, now() AS event_time, 100 AS view_duration_ms,
                'shop.looks_up' AS view_name, 'QueryFinish' AS status, 0 AS exception_code, '' AS exception FROM numbers(20);
            CREATE VIEW system.query_log AS SELECT today() AS event_date, now() AS event_time, 'QueryFinish' AS type,
                'Insert' AS query_kind, 2000 AS query_duration_ms, ['shop.looks_up'] AS views""";

    private static final List<String> FOR_THE_TEST = List.of("CREATE VIEW ON system.*", "SELECT ON recorded.*");

    /** Of those that an audit reads. */
    private static final Set<String> ALWAYS_READABLE =
            Set.of("databases", "tables", "columns", "functions", "settings", "table_engines");

    private static final Map<String, String> TRUTH = Map.of(
            "looks_up",
            "healthy",
            "lossy",
            "failing/missing-rows",
            "detached",
            "failing/broken-view",
            "pump",
            "unverified");

    @AutoClose
    private static final Sandbox SERVER = Sandbox.start(
            SandboxOptions.defaults().withServerConfig("<clickhouse>" + RecordedCatalog.CLUSTER + "</clickhouse>"));

    @AutoClose
    private static final FaultyProxy REPLICA = RecordedCatalog.before(SERVER, "Replicated");

    /** A broker that never answers is enough for ClickHouse to list the consumer. */
    @AutoClose
    private static ServerSocket broker;

    private static List<String> systemTables;

    @BeforeAll
    static void load() throws IOException {
        broker = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        SERVER.execute(SCHEMA.formatted(broker.getLocalPort()) + ";" + LOGS);
        systemTables = SERVER.query("SELECT name FROM system.tables WHERE database = 'system'")
                .lines()
                .toList();
    }

    static List<String> grants() throws IOException {
        return Pattern.compile("(?m)^GRANT (.+) ON (\\S+) TO mvwatch;")
                .matcher(Files.readString(Path.of("../config/grants.sql")))
                .results()
                .flatMap(grant ->
                        Arrays.stream(grant.group(1).split(", ")).map(privilege -> privilege + " ON " + grant.group(2)))
                .toList();
    }

    @Test
    void theyAreEnough() throws IOException {
        AuditReport report = audit(grants());

        assertThat(verdicts(report)).as(doubts(report)).containsAllEntriesOf(TRUTH);
        assertThat(doubts(report)).doesNotContainIgnoringCase("grant");
        assertThat(Audits.view(report, "pump").consumer()).isNotNull();
    }

    @ParameterizedTest
    @MethodSource("grants")
    void oneThatIsMissingIsNamedAndMakesNoVerdictWrong(String missing) throws IOException {
        AuditReport report =
                audit(grants().stream().filter(grant -> !grant.equals(missing)).toList());

        if (missing.equals("dictGet ON shop.*")) {
            // Values that were looked up are left out of a comparison, so nothing here needs it.
            assertThat(verdicts(report)).containsAllEntriesOf(TRUTH);
        } else {
            String[] words = missing.split(" ON ");
            assertThat(doubts(report))
                    .containsPattern("GRANT " + words[0] + "(\\(.*\\))? ON "
                            + Pattern.quote(words[1].replace("shop.*", "shop.")));
        }
        assertThat(report.views())
                .filteredOn(view -> TRUTH.containsKey(view.name()))
                .allSatisfy(view -> assertThat(Audits.verdict(view))
                        .as(Audits.describe(view))
                        .isIn(TRUTH.get(view.name()), "unverified"));
    }

    private static AuditReport audit(List<String> grants) {
        SERVER.restart(Access.FULL.withGrants(
                Stream.concat(grants.stream(), FOR_THE_TEST.stream()).toList()));
        SERVER.execute(LOGS);
        // Access to some cluster makes the audit expand macros. This one serves no table, and so is not contacted.
        KafkaOptions kafka = new KafkaOptions(
                Duration.ofHours(1),
                1,
                List.of(new BrokerAccess(List.of("localhost:" + broker.getLocalPort()), List.of(), Map.of())));
        AuditOptions options = Audits.QUICK.withSystemChecks(SystemCheckOptions.DEFAULT.withKafka(kafka));
        try (FaultyProxy proxy = FaultyProxy.before(ClickHouse.at(REPLICA.url()));
                Auditor auditor =
                        Auditor.open(List.of(ConnectionSettings.of(proxy.url(), "auditor", null)), null, options)) {
            // The sandbox lets every user read its system tables, where a stock server asks for a grant.
            for (String table : systemTables) {
                String grant = "SELECT ON system." + table;
                if (!grants.contains(grant) && !ALWAYS_READABLE.contains(table)) {
                    proxy.on(
                            Pattern.compile("(FROM|,) system\\." + table + "\\b")
                                    .asPredicate(),
                            Fault.error(
                                    497,
                                    "ACCESS_DENIED",
                                    "Not enough privileges. To execute this query, it's necessary to have the grant "
                                            + grant));
                }
            }
            return auditor.audit(auditor.snapshot(), share -> {});
        }
    }

    private static Map<String, String> verdicts(AuditReport report) {
        return report.views().stream().collect(toMap(ViewReport::name, Audits::verdict));
    }

    private static String doubts(AuditReport report) {
        return Stream.concat(
                        report.leftOut().stream().map(Omission::why),
                        report.views().stream()
                                .map(view ->
                                        view.name() + ": " + view.verification().reason()))
                .collect(joining("\n"));
    }
}
