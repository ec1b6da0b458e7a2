package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicated and Shared tables, as a {@link RecordedCatalog} shows them. */
class ReplicatedTablesTest {
    private static final String LOSSY = "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n";

    @AutoClose
    private static final Sandbox SERVER = Sandbox.start(
            SandboxOptions.defaults().withServerConfig("<clickhouse>" + RecordedCatalog.CLUSTER + "</clickhouse>"));

    @AutoClose
    private final TestDatabase database = TestDatabase.create(SERVER);

    @AutoClose
    private final FaultyProxy replica = RecordedCatalog.before(SERVER, "Replicated");

    @ParameterizedTest
    @ValueSource(strings = {"Replicated", "Shared"})
    void theyGetTheVerdictsOfPlainTables(String family) throws IOException {
        create("DAILY;\nLOAD id != 333;\n");
        try (FaultyProxy proxy = RecordedCatalog.before(SERVER, family)) {
            ViewReport sound = audit(proxy);
            assertThat(sound.pipeline().targetEngine()).startsWith(family + "SummingMergeTree");
            assertThat(Audits.verdict(sound)).as(Audits.describe(sound)).isEqualTo("healthy");

            database.execute(Sales.expand("LOSE id = 333;"));
            assertThat(Audits.verdict(audit(proxy))).isEqualTo("failing/missing-rows");
        }
    }

    @Test
    void onlyAnInsertThatHasWaitedInTheQueueHoldsBackAFinding() throws IOException {
        create(LOSSY);
        RecordedCatalog.listReplicas(
                SERVER, database.name(), "inserts_in_queue, absolute_delay, inserts_oldest_time", "3, 1, now() + 60");
        assertThat(Audits.verdict(audit(replica))).isEqualTo("failing/missing-rows");

        RecordedCatalog.listReplicas(
                SERVER, database.name(), "inserts_in_queue, absolute_delay, inserts_oldest_time", "3, 60, now() - 60");
        ViewReport behind = audit(replica);
        assertThat(Audits.verdict(behind)).isEqualTo("unverified");
        assertThat(behind.verification().reason()).contains("has not fetched");
    }

    @Test
    void anInsertThatRunsOnAnotherReplicaHoldsBackAFinding() throws IOException {
        create(LOSSY);
        SERVER.execute("INSERT INTO recorded.processes (query_kind, query, elapsed) VALUES ('Insert', 'INSERT INTO "
                + database.name() + ".src SELECT', 600)");

        ViewReport view = audit(replica);
        assertThat(Audits.verdict(view)).isEqualTo("unverified");
        assertThat(view.verification().reason()).contains("an insert is still running");
    }

    @Test
    void theLogsOfAllReplicasAreReadOrElseTheGrantIsNamed() throws IOException {
        create("DAILY;\nLOAD true;\n");
        database.execute("""
                CREATE TABLE system.query_views_log (event_date Date, event_time DateTime, view_duration_ms UInt64, view_name String,
                    status String, exception_code Int32, exception String) ENGINE = Memory;
                INSERT INTO system.query_views_log SELECT today(), now(), 1, currentDatabase() || '.mv', 'ExceptionWhileProcessing', 6, 'Code: 6.'""");
        try (FaultyProxy denying = FaultyProxy.before(ClickHouse.at(replica.url()))) {
            assertThat(audit(replica).findings())
                    .extracting(Finding::summary)
                    .anyMatch(text -> text.contains("threw in 2 of 2"));

            denying.on(
                    sql -> sql.contains("clusterAllReplicas"),
                    Fault.error(497, "ACCESS_DENIED", "Not enough privileges"));
            AuditReport report = Audits.run(denying.url(), Audits.of(database));
            assertThat(Audits.view(report, "mv").findings())
                    .extracting(Finding::summary)
                    .anyMatch(text -> text.contains("threw in 1 of 1"));
            assertThat(report.leftOut()).extracting(Omission::why).contains("run GRANT REMOTE ON *.* TO default");
        } finally {
            database.execute("DROP TABLE system.query_views_log");
        }
    }

    @Test
    void currentReplicasAreComparedOnceAndOneThatIsBehindByItself() throws IOException {
        create("DAILY;\nLOAD true;\n");
        RecordedCatalog.listReplicas(SERVER, database.name(), "absolute_delay", "2");
        try (FaultyProxy other = FaultyProxy.before(ClickHouse.at(replica.url()));
                Auditor auditor = Auditor.open(
                        Stream.of(other, replica)
                                .map(node -> ConnectionSettings.of(node.url(), null, null))
                                .toList(),
                        null,
                        Audits.of(database))) {
            assertThat(auditor.snapshot().targets()).hasSize(1);

            other.on(sql -> true, Fault.rewriteSql(sql -> sql.replace("absolute_delay", "absolute_delay + 3600")));
            assertThat(auditor.snapshot().targets()).hasSize(2);
        }
    }

    @Test
    void aReplicatedTargetOfALocalSourceIsUnverified() {
        Sales.create(database, """
                CREATE TABLE local_src AS src;
                CREATE TABLE daily (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
                CREATE MATERIALIZED VIEW mv TO daily AS SELECT toDate(ts) AS day, count() AS sales FROM local_src GROUP BY day;
                INSERT INTO local_src SELECT * FROM made;
                INSERT INTO daily VALUES ('2026-03-02', 40)""");

        ViewReport view = audit(replica);
        assertThat(Audits.verdict(view)).isEqualTo("unverified");
        assertThat(view.verification().reason()).contains("is not replicated");
    }

    /** A replica that is built anew makes its views first and fetches its parts in the same moments. */
    @Test
    void theAgeOfAReplicasPartsDoesNotMakeALossAPopulateGap() throws IOException {
        create("""
                CREATE TABLE daily (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
                LOAD id = 333;
                CREATE MATERIALIZED VIEW mv TO daily AS SELECT shop, count() AS sales FROM src GROUP BY shop;
                LOAD id != 333;
                """);

        assertThat(Audits.verdict(Audits.view(Audits.run(database.url(), Audits.of(database)), "mv")))
                .isEqualTo("failing/populate-gap");
        assertThat(Audits.verdict(audit(replica))).isEqualTo("failing/missing-rows");
    }

    @Test
    void aTableWithTheBlocks0And1WasWrittenTwice() throws IOException {
        database.execute(
                "CREATE TABLE shops (shop String) ENGINE = MergeTree ORDER BY shop; INSERT INTO shops VALUES ('a')");
        RecordedCatalog.numberFromZero(database, "shops");
        try (Connection connection = Connection.open(ConnectionSettings.of(replica.url(), null, null))) {
            TableInfo shops = new SchemaReader(connection)
                    .read(omission -> {})
                    .table(new TableName(database.name(), "shops"))
                    .orElseThrow();
            assertThat(PartHistory.read(connection, shops).mayHaveChanged()).isFalse();

            database.execute("INSERT INTO shops VALUES ('b')");
            assertThat(database.query("SELECT max(_block_number) FROM shops")).isEqualTo("1\n");
            assertThat(PartHistory.read(connection, shops).mayHaveChanged()).isTrue();
        }
    }

    @Test
    void theRowsThatThisReplicaWroteSayNothingOfAnothersRefresh() {
        Sales.create(database, """
                LOAD true;
                CREATE TABLE daily (day Date, sales UInt64) ENGINE = MergeTree ORDER BY day;
                CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO daily AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
                SYSTEM WAIT VIEW mv""");
        try (FaultyProxy stale = FaultyProxy.before(ClickHouse.at(replica.url()));
                FaultyProxy unreplicated = FaultyProxy.before(SERVER)) {
            Stream.of(stale, unreplicated)
                    .forEach(proxy -> proxy.on(
                            sql -> true, Fault.rewriteSql(sql -> sql.replace("ifNull(written_rows, 0)", "4"))));

            assertThat(audit(stale).findings()).isEmpty();
            assertThat(Audits.verdict(audit(unreplicated))).isEqualTo("failing/surplus-rows");
        }
    }

    private void create(String history) throws IOException {
        Sales.create(database, "SYSTEM STOP MERGES src;\n" + history);
        for (String table : List.of("src", "daily")) {
            RecordedCatalog.numberFromZero(database, table);
        }
    }

    private ViewReport audit(FaultyProxy server) {
        return Audits.view(Audits.run(server.url(), Audits.of(database)), "mv");
    }
}
