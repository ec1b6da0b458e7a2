package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.script.WorkTables;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A proxy that passes nothing more on stands for a client that was killed. */
@ExtendWith(SandboxExtension.class)
class InterruptedRepairTest {
    private static final String GAP = "DAILY;\nMONTHLY;\nLOAD id < 300 OR id >= 450;\nLOSE id BETWEEN 300 AND 449";
    private static final String DOUBLE_LOAD =
            "DAILY;\nMONTHLY;\nLOAD 1;\nFAULT INSERT INTO t SELECT * FROM t WHERE day = '2026-03-04'";
    private static final Duration SHORT_LOCK = Duration.ofMillis(100);

    @Test
    void anAdditionIsFinishedAfterAKillAtEveryStep(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP)) {
            int kills = killAfterEachStatement(server, twins, Repairs::apply, false, () -> {
                assertThat(sales(twins, "t")).isBetween(850L, 1000L);
                assertThat(sales(twins, "m")).isBetween(850L, 1000L);
            });
            assertThat(kills).isGreaterThanOrEqualTo(3);
            twins.assertEqual();
            assertThat(server.query("SHOW TABLES FROM mvwatch_repair")).doesNotContain(WorkTables.id(twins.view("t")));
        }
    }

    @Test
    void aReplacementAndItsUndoingAreFinishedAfterAKillAtEveryStep(ClickHouse server) {
        try (Twins twins = new Twins(server, DOUBLE_LOAD)) {
            Runnable nothingLost = () -> {
                assertThat(sales(twins, "t")).isIn(1000L, 1100L);
                assertThat(sales(twins, "m")).isIn(1000L, 1100L);
            };
            Map<String, String> doubled = Twins.contents(twins.faulty);
            assertThat(killAfterEachStatement(server, twins, Repairs::apply, true, nothingLost))
                    .isGreaterThanOrEqualTo(5);
            twins.assertEqual();
            assertThat(killAfterEachStatement(server, twins, Repairs::undo, false, nothingLost))
                    .isGreaterThanOrEqualTo(4);
            assertThat(Twins.contents(twins.faulty)).isEqualTo(doubled);
        }
    }

    @Test
    void rowsAreAttachedIfTheServerStoppedAfterTheDelete(ClickHouse server) {
        String noted = """
                CREATE TABLE t (ts DateTime('UTC'), id UInt64, note String) ENGINE = MergeTree ORDER BY (ts, id);
                CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, id FROM src;
                LOAD 1;
                ALTER TABLE t UPDATE note = toString(id) WHERE 1 SETTINGS mutations_sync = 2;
                FAULT INSERT INTO t SELECT * FROM t WHERE id BETWEEN 310 AND 320""";
        try (Twins twins = new Twins(server, noted);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            proxy.once(
                    sql -> sql.contains(" DELETE WHERE "),
                    Fault.rewriteSql(sql -> sql.replaceFirst(", ATTACH PARTITION ALL FROM \\S+", "")));
            proxy.on(sql -> sql.contains("'SWAPPED'"), Fault.disconnect());
            assertThatThrownBy(Repairs.of(proxy.url(), twins.view("mv")).trusting()::apply)
                    .isInstanceOf(QueryFailure.class);
            assertThat(twins.faulty.query("SELECT count() FROM t").strip()).isEqualTo("989");
            Repairs.of(twins).trusting().assertApplies();
            twins.assertEqual();
        }
    }

    @Test
    void aStatementThatIsStillRunningIsWaitedFor(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP.replace("MONTHLY;\n", ""));
                FaultyProxy proxy = FaultyProxy.before(server)) {
            List<CompletableFuture<Void>> orphans = new CopyOnWriteArrayList<>();
            proxy.once(sql -> sql.startsWith("INSERT /*"), Fault.rewriteSql(sql -> {
                orphans.add(CompletableFuture.runAsync(() -> server.execute(sql + " WHERE sleep(2) < rand() + 1")));
                while (!orphans.get(0).isDone()
                        && server.query(
                                        "SELECT count() FROM system.processes WHERE query_kind = 'Insert' AND elapsed > 0.3")
                                .strip()
                                .equals("0")) {
                    Thread.onSpinWait();
                }
                return "SELECT throwIf(1, 'the connection is lost')";
            }));
            assertThatThrownBy(Repairs.of(proxy.url(), twins.view("mv"))::apply)
                    .hasMessageContaining("the connection is lost");
            Repairs.of(twins).assertApplies();
            orphans.get(0).join();
            twins.assertEqual();
        }
    }

    @Test
    void twoRepairsOfOneTargetExcludeEachOther(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            List<Throwable> refusals = new CopyOnWriteArrayList<>();
            Repairs lower = Repairs.of(twins.faulty.url(), twins.view("m_mv"));
            proxy.once(
                    sql -> sql.startsWith("INSERT /*"),
                    Fault.runFirst(() -> refusals.add(catchThrowable(lower::apply))));
            Repairs.of(proxy.url(), twins.view("mv")).assertApplies();
            assertThat(refusals)
                    .singleElement()
                    .satisfies(refusal -> assertThat(refusal).hasMessageContaining("Another repair of"));
            twins.assertEqual();
        }
    }

    @Test
    void aRepairThatHasLostItsLockWritesNothing(ClickHouse server) {
        try (Twins twins = new Twins(server, GAP);
                FaultyProxy proxy = FaultyProxy.before(server)) {
            Repairs other = Repairs.of(twins).with(Duration.ofSeconds(5), RepairPlanner.STEP_ROWS, SHORT_LOCK);
            proxy.on(sql -> sql.startsWith("INSERT INTO mvwatch_repair.lock_"), Fault.disconnect());
            proxy.once(sql -> sql.contains("ATTACH PARTITION"), Fault.runFirst(other::assertApplies));
            assertThatThrownBy(Repairs.of(proxy.url(), twins.view("mv"))::apply).isInstanceOf(QueryFailure.class);
            twins.assertEqual();
        }
    }

    /** Runs the action again and again, and kills it after the first statement that writes of a kind that it has not yet been killed after. */
    private static int killAfterEachStatement(
            ClickHouse server,
            Twins twins,
            Function<Repairs, Repairs.Outcome> action,
            boolean trusting,
            Runnable afterKill) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        for (int kills = 0; ; kills++) {
            try (FaultyProxy proxy = FaultyProxy.before(server)) {
                AtomicBoolean dead = new AtomicBoolean();
                proxy.on(
                        sql -> dead.getAndSet(dead.get() || (changesRows(sql) && seen.add(kind(sql)))),
                        Fault.disconnect());
                Repairs repairs = Repairs.of(proxy.url(), twins.view("mv"))
                        .with(Duration.ofSeconds(5), RepairPlanner.STEP_ROWS, SHORT_LOCK);
                try {
                    Repairs.Outcome outcome = action.apply(trusting ? repairs.trusting() : repairs);
                    assertThat(outcome.good()).as(outcome.lines()).isTrue();
                    return kills;
                } catch (QueryFailure killed) {
                    assertThat(dead).as(killed.getMessage()).isTrue();
                    afterKill.run();
                }
            }
        }
    }

    private static boolean changesRows(String sql) {
        return sql.matches("(?s)(INSERT|ALTER) .*")
                && !sql.matches("(?s)INSERT INTO mvwatch_repair.lock_.*|INSERT \\S*.{35}INTO \\S*_scratch.*");
    }

    /** The statement's verb and table, without what differs between runs. */
    private static String kind(String sql) {
        return sql.contains(".journal")
                ? sql.replaceFirst("(?s).*('[A-Z]+'), now64.*", "$1")
                : sql.replaceFirst("(?s)^(.*?(INTO|TABLE) \\S+?)(_\\d{8}_\\S*|_\\p{XDigit}{8})? .*", "$1");
    }

    private static long sales(Twins twins, String table) {
        return Long.parseLong(
                twins.faulty.query("SELECT sum(sales) FROM " + table).strip());
    }
}
