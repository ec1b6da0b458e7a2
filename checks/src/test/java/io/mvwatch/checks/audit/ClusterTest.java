package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two sandboxes stand for two shards. The first also has a cluster whose one replica is itself. */
class ClusterTest {
    private static final String CLUSTER = """
            <clickhouse><remote_servers><one><shard><replica><host>127.0.0.1</host><port>9000</port></replica></shard></one></remote_servers>
            <tcp_port>9000</tcp_port></clickhouse>""";
    private static final String SPREAD =
            "CREATE TABLE src_all AS src ENGINE = Distributed(one, currentDatabase(), src);\n";
    private static final String DAILY_ALL = """
            CREATE TABLE daily (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
            CREATE TABLE daily_all AS daily ENGINE = Distributed(one, currentDatabase(), daily);
            """;

    private static Sandbox first;
    private static Sandbox second;

    @BeforeAll
    static void start() {
        first = Sandbox.start(SandboxOptions.defaults().withServerConfig(CLUSTER));
        second = Sandbox.start();
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @Test
    void eachShardIsAuditedAndAFindingNamesItsNode() {
        create("lossy", "DAILY;\nLOAD id % 2 = 0;\n", "DAILY;\nLOAD id % 2 = 1 AND id != 333;\nLOSE id = 333;\n");
        ViewReport view = audit("lossy");
        assertThat(view.verification().sourceRows()).isEqualTo(600);
        assertThat(view.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary())
                        .startsWith("On " + second.address().getAuthority() + ": 1 source row"));
    }

    @Test
    void anEmptyShardLeavesAViewHealthy() {
        create("lopsided", "DAILY;\nHALVES;\n", "DAILY;\n");
        assertThat(Audits.verdict(audit("lopsided"))).isEqualTo("healthy");
    }

    @Test
    void aViewThatOneNodeLacksOrDefinesDifferentlyHasDrifted() {
        create("lacking", "DAILY;\nHALVES;\n", "");
        assertThat(Audits.describe(audit("lacking")))
                .contains(
                        "schema-drift", "does not exist on " + second.address().getAuthority());
        create(
                "differing",
                "DAILY;\nHALVES;\n",
                "DAILY;\nALTER TABLE mv MODIFY QUERY SELECT toDate(ts) AS day, shop, count() AS sales, sum(buyer) AS total FROM src GROUP BY day, shop;\nHALVES;\n");
        assertThat(Audits.describe(audit("differing"))).contains("schema-drift", "defined differently");
    }

    @Test
    void aDeadNodeMakesItsShareUnverified() {
        create("halved", "DAILY;\nHALVES;\n", "DAILY;\nHALVES;\n");
        second.kill();
        try {
            ViewReport view = audit("halved");
            assertThat(Audits.verdict(view)).isEqualTo("unverified");
            assertThat(view.verification().reason())
                    .startsWith("the share of " + second.address().getAuthority());
            assertThat(view.verification().coverage()).isEqualTo(0.5);
        } finally {
            second.restart();
        }
        assertThat(Audits.verdict(audit("halved"))).isEqualTo("healthy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"src", "src_all"})
    void aViewThatWritesAcrossShardsIsComparedClusterWide(String source) {
        try (TestDatabase database = TestDatabase.create(first)) {
            Sales.create(
                    database,
                    SPREAD + DAILY_ALL
                            + "CREATE MATERIALIZED VIEW mv TO daily_all AS SELECT toDate(ts) AS day, count() AS sales FROM "
                            + source + " GROUP BY day;\n" + "INSERT INTO src_all SELECT * FROM made;\n");
            try (Auditor auditor = Audits.open(database.url(), Audits.of(database))) {
                ClusterSnapshot snapshot = auditor.snapshot();
                assertThat(auditor.explain(snapshot)).contains(".src_all", ".daily_all");
                TargetVerdict before =
                        auditor.check(snapshot, snapshot.targets().get(0), null, null);
                assertThat(Audits.verdict(
                                snapshot.report(List.of(before)).views().get(0)))
                        .isEqualTo("healthy");

                database.execute(Sales.expand("LOSE id = 333;"));
                assertThat(Audits.verdict(
                                snapshot.report(List.of(auditor.check(snapshot, before.target(), before, null)))
                                        .views()
                                        .get(0)))
                        .isEqualTo("failing/missing-rows");
            }
        }
    }

    @Test
    void withoutADistributedTableOverItsSourceItIsUnverified() {
        try (TestDatabase database = TestDatabase.create(first)) {
            Sales.create(
                    database,
                    DAILY_ALL
                            + "CREATE MATERIALIZED VIEW mv TO daily_all AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;\nHALVES;\n");
            assertThat(Audits.view(Audits.run(database.url(), Audits.of(database)), "mv")
                            .verification()
                            .reason())
                    .contains("no Distributed table");
        }
    }

    @Test
    void aNamedClusterIsLookedUpOnTheServer() {
        create("named", "DAILY;\nHALVES;\n", "");
        List<ConnectionSettings> entry = List.of(ConnectionSettings.of(first.url(), null, null));
        try (Auditor auditor = Auditor.open(entry, "one", options("named"));
                Auditor mistyped = Auditor.open(entry, "won", options("named"))) {
            assertThat(auditor.audit(auditor.snapshot(), share -> {}).views())
                    .extracting(Audits::verdict)
                    .containsExactly("healthy");
            assertThatThrownBy(mistyped::snapshot).hasMessageContaining("knows no cluster named won");
        }
    }

    private static void create(String database, String onFirst, String onSecond) {
        Map.of(first, onFirst, second, onSecond)
                .forEach((node, script) -> node.execute(
                        "CREATE DATABASE " + database + "; USE " + database + ";\n" + Sales.script(script)));
    }

    private static AuditOptions options(String database) {
        return Audits.QUICK.withWanted(view -> view.database().equals(database));
    }

    private static ViewReport audit(String database) {
        try (Auditor auditor = Auditor.open(
                Stream.of(first, second)
                        .map(node -> ConnectionSettings.of(node.url(), null, null))
                        .toList(),
                null,
                options(database))) {
            return Audits.view(auditor.audit(auditor.snapshot(), share -> {}), "mv");
        }
    }
}
