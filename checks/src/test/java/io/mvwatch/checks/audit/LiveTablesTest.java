package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inserts are staged between the audit's own queries, so each race happens every time. */
@ExtendWith(SandboxExtension.class)
class LiveTablesTest {
    private static final Predicate<String> FIRST_LOOK_AT_KEYS = sql -> sql.contains("AS identity");
    private static final Predicate<String> AFTER_THE_WAIT = sql -> sql.contains("system.processes");
    private static final String TOTALS =
            "CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;\n"
                    + "CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;\n";

    @ParameterizedTest
    @EnumSource(MethodChoice.class)
    void aLateRowOnItsWayIsNoAlarm(MethodChoice method, TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        ViewReport view = auditWhile(
                database,
                method,
                AFTER_THE_WAIT,
                "INSERT INTO daily SELECT toDate(ts), shop, 1, cents FROM made WHERE id = 333");
        assertThat(Audits.verdict(view)).isEqualTo("healthy");
        assertThat(view.verification().coverage()).isEqualTo(1);
    }

    @Test
    void aRowThatArrivesAtOnceIsNoFaultOfTheEngine(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        ViewReport view = auditWhile(
                database,
                MethodChoice.AUTO,
                FIRST_LOOK_AT_KEYS,
                "INSERT INTO daily SELECT toDate(ts), shop, 1, cents FROM made WHERE id = 333");
        assertThat(view.verification().method()).isEqualTo(Method.REPLAY);
        assertThat(view.verification().leftOut()).isEmpty();
    }

    @Test
    void aKeyThatMovedOnceAndThenStoodStillIsFound(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        assertThat(Audits.verdict(auditWhile(database, MethodChoice.SERVER, AFTER_THE_WAIT, "LOAD id = 333;")))
                .isEqualTo("failing/missing-rows");
    }

    @Test
    void aSliceWhoseTargetOnlyEverTrailsIsLeftOutOfCoverage(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        AtomicInteger behind = new AtomicInteger(1);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(
                    FIRST_LOOK_AT_KEYS,
                    Fault.runFirst(() -> database.execute(Sales.expand(
                            "INSERT INTO daily SELECT toDate(ts), shop, %d, %<d * cents FROM made WHERE id = 333;\n"
                                            .formatted(behind.get())
                                    + "LOSE id = 333;\n".repeat(behind.updateAndGet(rows -> rows % 2 + 1))))));
            ViewReport view =
                    Audits.view(Audits.run(proxy.url(), Audits.by(MethodChoice.SERVER, Audits.of(database))), "mv");
            assertThat(Audits.verdict(view)).isEqualTo("healthy");
            assertThat(view.verification().coverage()).isCloseTo(5.0 / 6, within(0.01));
            assertThat(Audits.describe(view)).contains("its rows kept changing");
        }
    }

    @Test
    void aSmallLossInKeysThatNeverStandStillIsUnverified(TestDatabase database) {
        Sales.create(database, TOTALS + "LOAD id != 333;\nLOSE id = 333;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(FIRST_LOOK_AT_KEYS, Fault.runFirst(() -> database.execute(Sales.expand("LOAD id < 9;"))));
            ViewReport view =
                    Audits.view(Audits.run(proxy.url(), Audits.by(MethodChoice.SERVER, Audits.of(database))), "mv");
            assertThat(Audits.verdict(view)).isEqualTo("unverified");
            assertThat(view.verification().reason()).contains("off by the same amount in every read");
        }
    }

    @Test
    void aLossLargerThanWhatArrivesMeanwhileIsFound(TestDatabase database) {
        Sales.create(database, TOTALS + "LOAD id < 300;\nLOSE id >= 300;\n");
        assertThat(auditWhile(database, MethodChoice.SERVER, AFTER_THE_WAIT, "LOAD id < 9;")
                        .status())
                .isEqualTo(Status.FAILING);
    }

    @Test
    void aStillKeyBesideMovingOnesIsFound(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id NOT IN (333, 334);\nLOSE id IN (333, 334);\n");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(
                    FIRST_LOOK_AT_KEYS,
                    Fault.runFirst(() -> database.execute(Sales.expand("LOAD id = 334;\nLOAD id = 334;"))));
            assertThat(Audits.view(Audits.run(proxy.url(), Audits.by(MethodChoice.SERVER, Audits.of(database))), "mv")
                            .findings())
                    .singleElement()
                    .satisfies(
                            finding -> assertThat(finding.summary()).startsWith("At least 1 source row of 2026-03-04"));
        }
    }

    @Test
    void aSlowInsertIsNoAlarm(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        CompletableFuture<Void> slow = CompletableFuture.runAsync(
                () -> database.execute(
                        "INSERT INTO src SELECT id, ts, shop, buyer, cents + sleepEachRow(0.9) FROM made WHERE id < 9 SETTINGS function_sleep_max_microseconds_per_block = 0"));
        while (!slow.isDone()
                && database.query("SELECT count() FROM system.processes WHERE query_kind = 'Insert'")
                        .startsWith("0")) {
            Thread.onSpinWait();
        }
        ViewReport view = Audits.view(Audits.run(database.url(), Audits.of(database)), "mv");
        slow.join();
        assertThat(Audits.describe(view)).contains("an insert is still running");
        assertThat(view.findings()).isEmpty();
    }

    private static ViewReport auditWhile(
            TestDatabase database, MethodChoice method, Predicate<String> moment, String script) {
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.once(moment, Fault.runFirst(() -> database.execute(Sales.expand(script))));
            return Audits.view(Audits.run(proxy.url(), Audits.by(method, Audits.of(database))), "mv");
        }
    }
}
