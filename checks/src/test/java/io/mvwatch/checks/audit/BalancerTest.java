package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.ServerIdentity;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.HaProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real HAProxy before two sandboxes. The second holds fewer sales, so a comparison that mixed the two would differ. */
class BalancerTest {
    private static final String FEWER = "DAILY;\nLOAD id < 500 AND id != 333;\n";

    @AutoClose
    private static final Sandbox FIRST = Sandbox.start();

    @AutoClose
    private static final Sandbox SECOND = Sandbox.start();

    @TempDir
    private Path folder;

    @BeforeAll
    static void load() {
        for (String database : List.of("sound", "lossy")) {
            String begin = "CREATE DATABASE " + database + "; USE " + database + ";\n";
            FIRST.execute(begin + Sales.script("DAILY;\nHALVES;\n"));
            SECOND.execute(begin + Sales.script(FEWER + (database.equals("lossy") ? "LOSE id = 333;\n" : "")));
        }
        FIRST.execute("CREATE TABLE sound.only_here ENGINE = Memory AS SELECT 1 AS found");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode http\nbalance roundrobin",
                "mode tcp\nbalance roundrobin",
                "mode http\nbalance random(1)\nhttp-response set-header X-ClickHouse-Server-Display-Name production",
                "mode http\nbalance hdr(X-ClickHouse-Replica-Tag)"
            })
    void aLossIsReportedForItsServerInEveryRound(String rules) throws IOException {
        try (HaProxy balancer = HaProxy.before(folder, "", rules, FIRST, SECOND);
                Auditor auditor = Audits.open(balancer.url(), Audits.QUICK)) {
            String lossy = nodeName(balancer, SECOND);
            for (int round = 0; round < 2; round++) {
                List<ViewReport> views =
                        auditor.audit(auditor.snapshot(), share -> {}).views();

                assertThat(views)
                        .extracting(ViewReport::database, Audits::verdict)
                        .containsExactly(tuple("lossy", "failing/missing-rows"), tuple("sound", "healthy"));
                assertThat(views.get(0).findings()).singleElement().satisfies(finding -> {
                    assertThat(finding.summary()).startsWith("On " + lossy + ": 1 source row");
                    assertThat(finding.subject()).endsWith("@" + lossy);
                });
                assertThat(views.get(1).verification().sourceRows()).isEqualTo(600 + 499);
            }
        }
    }

    @Test
    void aConnectionHearsOnlyFromItsServer() throws IOException {
        record Counted(long found) {}
        try (HaProxy balancer = HaProxy.before(folder, "", "mode http\nbalance roundrobin", FIRST, SECOND);
                Connection connection = Connection.open(ConnectionSettings.of(balancer.url(), "strict", null))) {
            assertThat(connection.server()).isEqualTo(identity(FIRST));
            for (int query = 0; query < 4; query++) {
                assertThat(connection.rows("SELECT count() AS found FROM sound.src", Counted.class))
                        .containsExactly(new Counted(600));
                assertThat(connection.rows("SELECT found FROM sound.only_here", Counted.class))
                        .containsExactly(new Counted(1));
            }
            assertThatThrownBy(() -> connection.rows("SELECT found FROM sound.nowhere", Counted.class))
                    .hasMessageContaining("(code 60)");
        }
    }

    @Test
    void aServerThatStopsAnsweringIsMissedEvenAfterARestartAndInTheEndForgotten() throws IOException {
        String rules = "mode http\nbalance roundrobin\nretries 2\noption redispatch 1";
        try (HaProxy balancer = HaProxy.before(folder, "", rules, FIRST, SECOND);
                Auditor auditor = Audits.open(balancer.url(), Audits.QUICK);
                Auditor restarted = Audits.open(balancer.url(), Audits.QUICK)) {
            String lossy = nodeName(balancer, SECOND);
            Map<String, SystemCheckState> memory = auditor.snapshot().memory();
            SECOND.kill();
            try {
                for (Auditor each : List.of(auditor, restarted)) {
                    ClusterSnapshot snapshot = each.snapshot(memory);
                    assertThat(snapshot.deadNodes()).containsExactly(lossy);
                    assertThat(each.audit(snapshot, share -> {}).views())
                            .extracting(Audits::verdict)
                            .containsExactly("unverified", "unverified");
                }
                AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
                try (Address address = new Address(ConnectionSettings.of(balancer.url(), null, null), now::get)) {
                    assertThat(address.look(memory.keySet(), node -> false).dead())
                            .containsOnlyKeys(lossy);
                    now.set(Instant.EPOCH.plus(Duration.ofMinutes(61)));
                    assertThat(address.look(memory.keySet(), lossy::equals).dead())
                            .containsOnlyKeys(lossy);
                    Address.Servers left = address.look(memory.keySet(), node -> false);
                    assertThat(left.dead()).isEmpty();
                    assertThat(left.nodes()).containsOnlyKeys(nodeName(balancer, FIRST));
                }
            } finally {
                SECOND.restart();
            }
            assertThat(restarted.audit(restarted.snapshot(memory), share -> {}).views())
                    .extracting(Audits::verdict)
                    .containsExactly("failing/missing-rows", "healthy");
        }
    }

    @Test
    void aServerThatShowsOnlyDuringTheAuditIsNamedAsLeftOut() throws IOException {
        String rules = """
                mode http
                balance roundrobin
                option http-buffer-request
                use-server s0 unless { req.body -m sub system.parts }""";
        try (HaProxy balancer = HaProxy.before(folder, "", rules, FIRST, SECOND);
                Auditor auditor = Audits.open(balancer.url(), Audits.QUICK)) {
            AuditReport report = auditor.audit(auditor.snapshot(), share -> {});

            assertThat(report.views())
                    .extracting(view -> view.verification().sourceRows())
                    .containsExactly(600L, 600L);
            assertThat(report.leftOut())
                    .extracting(Omission::what)
                    .contains("other servers behind 127.0.0.1:" + balancer.port());
        }
    }

    @Test
    void ofServersThatShareTheirStorageOneStandsForAllAndAnotherTakesOver() throws IOException {
        try (FaultyProxy first = RecordedCatalog.before(FIRST, "Shared");
                FaultyProxy second = RecordedCatalog.before(SECOND, "Shared");
                HaProxy balancer = HaProxy.before(
                        folder,
                        "",
                        "mode http\nbalance roundrobin\nretries 2\noption redispatch 1",
                        ClickHouse.at(first.url()),
                        ClickHouse.at(second.url()));
                Auditor auditor = Audits.open(balancer.url(), Audits.QUICK)) {
            String name = "127.0.0.1:" + balancer.port();
            ClusterSnapshot before = auditor.snapshot();
            assertThat(before.nodes()).extracting(NodeSnapshot::name).containsExactly(name);
            assertThat(before.access(before.nodes().get(0)).peers())
                    .extracting(Connection::server)
                    .containsExactly(identity(FIRST), identity(SECOND));

            first.close();
            ClusterSnapshot after = auditor.snapshot(before.memory());
            assertThat(after.deadNodes()).isEmpty();
            assertThat(after.targets()).isEqualTo(before.targets());
            assertThat(after.nodes().get(0).connection().server()).isEqualTo(identity(SECOND));
        }
    }

    private static String nodeName(HaProxy balancer, Sandbox server) {
        return "127.0.0.1:" + balancer.port() + "/" + identity(server).label();
    }

    private static ServerIdentity identity(Sandbox server) {
        String[] names = server.query("SELECT hostName(), serverUUID(), displayName()")
                .strip()
                .split("\t");
        return new ServerIdentity(names[0], names[1], names[2]);
    }
}
