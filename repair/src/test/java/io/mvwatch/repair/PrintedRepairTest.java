package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.checks.audit.ViewOptions;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.repair.script.SqlReport;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a printed repair must leave alone, and when it must refuse to run. */
@ExtendWith(SandboxExtension.class)
class PrintedRepairTest {
    private static final String DOUBLE_LOAD =
            "DAILY;\nLOAD 1;\nFAULT INSERT INTO t SELECT * FROM t WHERE day = '2026-03-04'";
    private static final String GAP = "DAILY;\nMONTHLY;\nLOAD id < 300 OR id >= 450;\nLOSE id BETWEEN 300 AND 449";

    @Test
    void aReplacementThrowsOnceItsSourceHasChanged(ClickHouse server) {
        try (Twins twins = new Twins(server, DOUBLE_LOAD)) {
            List<String> script = Repairs.of(twins).trusting().script();
            twins.faulty.execute("ALTER TABLE src DROP PARTITION '2026-03-04'");
            assertStopsUntouched(twins, script, "have changed since the audit");
        }
    }

    @Test
    void anAdditionThrowsOnceADefinitionOrTheSourcesValuesHaveChanged(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP)) {
            List<String> script = Repairs.of(twins).script();
            twins.faulty.execute("ALTER TABLE src UPDATE shop = 'z' WHERE id = 460 SETTINGS mutations_sync = 2");
            assertStopsUntouched(twins, script, "was altered since the audit");
            script = Repairs.of(twins).trusting().script();
            twins.faulty.execute("CREATE MATERIALIZED VIEW late_mv ENGINE = Memory AS SELECT month FROM m");
            assertStopsUntouched(twins, script, "was altered since the audit");
        }
    }

    @Test
    void theSinceOfALowerViewHolds(ClickHouse server) {
        try (Twins twins = new Twins(server, DOUBLE_LOAD.replace("DAILY", "DAILY;\nMONTHLY") + ";\nLOSE id = 777")) {
            Repairs repairs = Repairs.of(twins);
            ViewOptions protectedHistory =
                    new ViewOptions(Instant.parse("2026-04-01T00:00:00Z"), 1e-9, Set.of(), false);
            Repairs configured = repairs.with(repairs.options()
                            .withViews(
                                    false, view -> view.name().equals("m_mv") ? protectedHistory : ViewOptions.DEFAULT))
                    .trusting();
            String lower = Twins.contents(twins.faulty).get("m");
            assertThat(configured.findings())
                    .allSatisfy(finding -> assertThat(finding.repairCommand()).contains("--config"));
            configured.script().forEach(twins.faulty::execute);
            assertThat(Twins.contents(twins.faulty))
                    .containsEntry("m", lower)
                    .containsEntry("t", Twins.contents(twins.twin).get("t"));
        }
    }

    @Test
    void aViewBelowThatTheUserCannotSeeWithholdsTheRepair(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            proxy.on(
                    sql -> sql.contains("FROM system.tables AS tables WHERE"),
                    Fault.rewriteSql(sql -> sql.replace("AS tables WHERE", "AS tables WHERE name != 'm_mv' AND")));
            assertThat(Repairs.of(proxy.url(), twins.view("mv")).findings())
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.repair()).isEmpty();
                        assertThat(finding.advice()).contains("m_mv reads", "this user cannot see it");
                    });
        }
    }

    @Test
    void aReplicatedDatabaseGetsNoAlterThatWouldReachOtherShards(ClickHouse server) {
        try (Twins twins = new Twins(server, DOUBLE_LOAD);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            proxy.on(
                    sql -> sql.startsWith("SELECT engine FROM system.databases"),
                    Fault.rewriteSql(sql -> "SELECT 'Replicated' AS engine"));
            assertThat(Repairs.of(proxy.url(), twins.view("mv")).trusting().findings())
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.repair()).isEmpty();
                        assertThat(finding.advice()).contains("nodes that hold other rows");
                    });
        }
    }

    @Test
    void aFailureToPlanLeavesTheFinding(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            proxy.on(sql -> sql.contains("AS positions"), Fault.error(159, "TIMEOUT_EXCEEDED", "Timeout exceeded"));
            assertThat(Repairs.of(proxy.url(), twins.view("mv")).findings())
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.code()).isEqualTo(FindingCode.MISSING_ROWS);
                        assertThat(finding.advice()).startsWith("No repair could be planned: Timeout exceeded");
                    });
        }
    }

    @Test
    void aMaskedSecretIsNeverWritten(ClickHouse server) {
        try (Twins twins = new Twins(server, """
                CREATE TABLE t (id UInt64, hidden String) ENGINE = MergeTree ORDER BY id;
                CREATE MATERIALIZED VIEW mv TO t AS SELECT id, hex(HMAC('sha256', toString(buyer), 'key')) AS hidden FROM src;
                LOSE id < 100;
                LOAD id >= 100""")) {
            Map<String, String> before = Twins.contents(twins.faulty);
            Repairs.Outcome outcome = Repairs.of(twins).trusting().apply();
            assertThat(outcome.good()).isFalse();
            assertThat(outcome.lines()).contains("[HIDDEN]");
            assertThat(Twins.contents(twins.faulty)).isEqualTo(before);
        }
    }

    @Test
    void theScriptOfAWholeAuditMendsEveryLevel(ClickHouse server) {
        try (Twins twins = new Twins(server, """
                DAILY;
                MONTHLY;
                LOAD 1;
                FAULT ALTER TABLE t DELETE WHERE day = '2026-03-04' SETTINGS mutations_sync = 2;
                FAULT INSERT INTO m VALUES ('2026-03-01', 1, 1)""")) {
            Repairs all = Repairs.of(twins).trusting();
            all = all.with(all.options().withWanted(view -> view.database().equals(twins.faulty.name())));
            String script = SqlReport.of(all.audit());
            assertThat(script).contains("audit it again afterwards").doesNotContain("DELETE");
            twins.faulty.execute(script);
            twins.faulty.execute(SqlReport.of(all.audit()));
            twins.assertEqual();
        }
    }

    @Test
    void aRowOnItsWayIsNotTakenForALostOne(ClickHouse server) {
        try (Twins twins = new Twins(server, "DAILY;\nLOAD id NOT BETWEEN 300 AND 320;\nLOSE id BETWEEN 300 AND 319")) {
            List<String> script = Repairs.of(twins).script();
            for (String statement : script) {
                // Between the two reads a row reaches the source, and the target only after the repair.
                if (statement.contains("system.processes")) {
                    twins.run("LOSE id = 320");
                }
                twins.faulty.execute(statement);
            }
            twins.faulty.execute("INSERT INTO t SELECT toDate(ts), shop, 1, cents FROM src WHERE id = 320");
            assertThat(twins.faulty.query("SELECT sum(sales) FROM t").strip())
                    .as("all but the five of that key")
                    .isEqualTo("995");
            script.forEach(twins.faulty::execute);
            twins.assertEqual();
        }
    }

    private static void assertStopsUntouched(Twins twins, List<String> script, String message) {
        Map<String, String> before = Twins.contents(twins.faulty);
        assertThatThrownBy(() -> script.forEach(twins.faulty::execute))
                .hasMessageContaining("Exception: mvwatch: ")
                .hasMessageContaining(message);
        assertThat(Twins.contents(twins.faulty)).isEqualTo(before);
    }

    @Test
    void rowsThatALookUpMayHaveFilteredAreAddedOnlyOnTheUsersWord(ClickHouse server) {
        try (Twins twins = new Twins(server, """
        CREATE TABLE open (shop String) ENGINE = MergeTree ORDER BY shop;
        INSERT INTO open VALUES ('a'), ('b');
        CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE shop IN (SELECT shop FROM open) GROUP BY day;
        LOAD id < 900;
        LOSE id >= 900;
        """)) {
            assertThat(Repairs.of(twins).findings()).singleElement().satisfies(finding -> {
                assertThat(finding.repair()).isEmpty();
                assertThat(finding.advice()).contains("a look-up filters its rows");
            });

            Repairs.of(twins).trusting().script().forEach(twins.faulty::execute);
            twins.assertEqual();
        }
    }
}
