package io.mvwatch.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.run.RepairRequest;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Repairs while a writer inserts into both twins, late rows included. {@code -Dseeds=N} runs more histories. */
@ExtendWith(SandboxExtension.class)
class LiveRepairTest {
    private static final String CASCADE = """
            DAILY;
            CREATE TABLE m (shop String, sales AggregateFunction(sum, UInt64), days AggregateFunction(uniqExact, Date)) ENGINE = AggregatingMergeTree ORDER BY shop;
            CREATE MATERIALIZED VIEW m_mv TO m AS SELECT shop, sumState(sales) AS sales, uniqExactState(day) AS days FROM t GROUP BY shop;
            """;

    @TestFactory
    Stream<DynamicTest> totalsNeitherFallNorOvershoot(ClickHouse server) {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 2))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> {
                    Random random = new Random(seed * 7_919L);
                    int from = seed % 2 == 0 ? 0 : random.nextInt(900);
                    String lost = "(id BETWEEN " + from + " AND " + (from + random.nextInt(400)) + " OR id >= 990)";
                    try (Twins twins = new Twins(server, CASCADE + "LOSE " + lost + ";\nLOAD NOT " + lost)) {
                        List<Long> totals = new ArrayList<>();
                        Runnable read = () -> {
                            totals.add(number(twins, "SELECT sumMerge(sales) FROM m"));
                            assertThat(Iterables.getLast(totals))
                                    .isLessThanOrEqualTo(number(twins, "SELECT count() FROM src"));
                        };
                        underInserts(
                                twins,
                                random,
                                read,
                                Repairs.of(twins).with(Duration.ofMinutes(1), 300, RepairRequest.LOCK_TIMEOUT)
                                        ::assertApplies);
                        assertThat(totals).isSorted();
                        twins.assertEqual();
                    }
                }));
    }

    @Test
    void aKeyThatIsBeingWrittenIsReplacedAndPutBack(ClickHouse server) {
        String doubleLoad = "INSERT INTO t VALUES ('2026-03-10', 'a', 25, 6000)";
        try (Twins twins = new Twins(server, CASCADE + "LOAD 1;\nFAULT " + doubleLoad)) {
            Repairs repairs = Repairs.of(twins)
                    .trusting()
                    .with(Duration.ofMinutes(1), RepairPlanner.STEP_ROWS, RepairRequest.LOCK_TIMEOUT);
            underInserts(twins, new Random(1), () -> {}, repairs::assertApplies);
            twins.assertEqual();
            underInserts(
                    twins,
                    new Random(2),
                    () -> {},
                    () -> assertThat(repairs.undo().good()).isTrue());
            twins.twin.execute(doubleLoad);
            twins.assertEqual();
        }
    }

    @Test
    void undoKeepsRowsThatArrivedAfterValuesWereOverwritten(ClickHouse server) {
        String halved = "ALTER TABLE t UPDATE total = total - 100 WHERE day = '2026-03-04' SETTINGS mutations_sync = 2";
        try (Twins twins = new Twins(server, "DAILY;\nLOAD id != 333;\nFAULT " + halved)) {
            Repairs repairs = Repairs.of(twins).trusting();
            repairs.assertApplies();
            twins.twin.execute(halved);
            twins.run("LOAD id = 333");
            assertThat(repairs.undo().good()).isTrue();
            twins.assertEqual();
            assertThat(repairs.undo().lines()).contains("is undone already");
            twins.assertEqual();
        }
    }

    @Test
    void quantilesOfAKeyThatNeverRestsAreLeftAndNamed(ClickHouse server) {
        try (Twins twins = new Twins(server, """
                        CREATE TABLE t (day Date, sales SimpleAggregateFunction(sum, UInt64), median AggregateFunction(quantileExact(0.5), UInt64))
                        ENGINE = AggregatingMergeTree ORDER BY day;
                        CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, quantileExactState(0.5)(id) AS median FROM src GROUP BY day;
                        LOSE id < 950;
                        LOAD id >= 950""");
                FaultyProxy proxy = FaultyProxy.before(server)) {
            proxy.on(
                    sql -> sql.contains("INTO mvwatch_repair.backup_"),
                    Fault.runFirst(() -> twins.run("LOAD id = 999")));
            Repairs.Outcome outcome = Repairs.of(proxy.url(), twins.view("mv"))
                    .trusting()
                    .with(Duration.ZERO, RepairPlanner.STEP_ROWS, RepairRequest.LOCK_TIMEOUT)
                    .apply();
            assertThat(outcome.good()).isFalse();
            assertThat(outcome.lines())
                    .contains(
                            "keys of 2026-03-10 were left, since they are still being written", "Run this again when");
            assertThat(number(twins, "SELECT sum(sales) FROM t WHERE day < '2026-03-10'"))
                    .isEqualTo(900);
            Repairs.of(twins).trusting().assertApplies();
            twins.assertEqual();
        }
    }

    /** An insert that reaches the source between the look at the server and the statement must void that attempt. */
    @Test
    void aRowOnItsWayIsNotTakenForALostOne(ClickHouse server) {
        try (Twins twins = new Twins(server, "DAILY;\nLOAD id NOT BETWEEN 300 AND 320;\nLOSE id BETWEEN 300 AND 319");
                FaultyProxy proxy = FaultyProxy.before(server)) {
            AtomicInteger phase = new AtomicInteger();
            proxy.on(
                    sql -> sql.startsWith("INSERT /*") && phase.compareAndSet(0, 1),
                    Fault.runFirst(() -> twins.run("LOSE id = 320")));
            proxy.on(
                    sql -> sql.contains("FROM system.processes") && phase.compareAndSet(1, 2),
                    Fault.runFirst(() -> twins.faulty.execute(
                            "INSERT INTO t SELECT toDate(ts), shop, 1, cents FROM src WHERE id = 320")));
            Repairs.of(proxy.url(), twins.view("mv")).assertApplies();
            assertThat(phase).hasValue(2);
            twins.assertEqual();
        }
    }

    private static void underInserts(Twins twins, Random random, Runnable read, Runnable work) {
        CompletableFuture<Void> working = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        while (!working.isDone()) {
            int first = random.nextInt(5) == 0 ? random.nextInt(900) : 990;
            twins.run("LOAD id BETWEEN " + first + " AND " + (first + 7));
            read.run();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
        working.join();
    }

    private static long number(Twins twins, String sql) {
        return Long.parseLong(twins.faulty.query(sql).strip());
    }
}
