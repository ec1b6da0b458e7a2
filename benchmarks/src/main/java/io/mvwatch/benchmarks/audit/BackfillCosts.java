package io.mvwatch.benchmarks.audit;

import com.google.common.base.Stopwatch;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.run.RepairRequest;
import io.mvwatch.repair.run.Repairer;
import io.mvwatch.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Times {@code mvwatch repair --apply} into the empty target of the rollup, against a bare INSERT SELECT. It takes the number of rows. */
public final class BackfillCosts {
    private static final int RUNS = Integer.getInteger("runs", 3);
    private static final TableName VIEW = new TableName("rollup", "hourly_mv");
    private static final String BARE = """
            INSERT INTO rollup.hourly SELECT toStartOfHour(ts) AS hour, kind, countState(), sumState(amount), uniqState(user)
            FROM rollup.events GROUP BY hour, kind""";

    private BackfillCosts() {}

    public static void main(String[] arguments) {
        long rows = Long.parseLong(arguments[0]);
        try (Sandbox sandbox = Sandbox.start()) {
            sandbox.execute(Events.rollup(rows));
            sandbox.execute("OPTIMIZE TABLE rollup.events");
            List<Double> bare = new ArrayList<>();
            List<Double> repaired = new ArrayList<>();
            for (int run = 0; run < RUNS; run++) {
                bare.add(seconds(sandbox, () -> sandbox.execute(BARE)));
                repaired.add(seconds(sandbox, () -> backfill(sandbox)));
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,d rows: a backfill with its final comparison takes %.2f s, %.2f times the bare INSERT SELECT (%.2f s)%n",
                    rows,
                    median(repaired),
                    median(repaired) / median(bare),
                    median(bare));
        }
    }

    private static void backfill(Sandbox sandbox) {
        List<ConnectionSettings> nodes = List.of(ConnectionSettings.of(sandbox.url(), null, null));
        AuditOptions options = AuditOptions.DEFAULT.withDepth(true, MethodChoice.SERVER, AuditOptions.DEFAULT.budget());
        RepairRequest request = new RepairRequest(
                VIEW, null, RepairRequest.PATIENCE, RepairPlanner.STEP_ROWS, RepairRequest.LOCK_TIMEOUT);
        Stopwatch elapsed = Stopwatch.createStarted();
        Consumer<String> log = line -> System.err.println(elapsed + "  " + line);
        try (Auditor auditor = Auditor.open(nodes, null, options)) {
            if (!new Repairer(auditor, nodes, request, log, log).apply(auditor.snapshot())) {
                throw new IllegalStateException("The backfill was not verified");
            }
        }
    }

    private static double seconds(Sandbox sandbox, Runnable load) {
        sandbox.execute("CREATE OR REPLACE TABLE rollup.hourly AS rollup.hourly");
        Stopwatch elapsed = Stopwatch.createStarted();
        load.run();
        return elapsed.elapsed().toMillis() / 1000.0;
    }

    private static double median(List<Double> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }
}
