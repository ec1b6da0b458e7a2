package io.mvwatch.repair.run;

import com.google.common.base.Stopwatch;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.RepairPlan;
import io.mvwatch.repair.plan.Step;
import io.mvwatch.repair.plan.TableRepair;
import io.mvwatch.repair.script.RepairScript;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs plans step by step, tells how far it is, and remembers what it had to leave. */
final class PlanRunner {
    private static final Duration BUSY_PAUSE = Duration.ofSeconds(2);

    private final Session session;
    private final RepairRequest request;
    private final String repairId;
    private final Duration settleTime;
    private final BooleanSupplier busy;
    private final Consumer<String> progress;
    private final Map<TableName, Set<String>> left = new LinkedHashMap<>();
    private boolean written;

    PlanRunner(
            Session session,
            RepairRequest request,
            String repairId,
            Duration settleTime,
            BooleanSupplier busy,
            Consumer<String> progress) {
        this.session = session;
        this.request = request;
        this.repairId = repairId;
        this.settleTime = settleTime;
        this.busy = busy;
        this.progress = progress;
    }

    void run(RepairPlan plan) {
        if (plan.isEmpty()) {
            return;
        }
        String guard = RepairScript.definitionGuard(plan, session.reads());
        long steps = plan.tables().stream().flatMap(TableRepair::steps).count();
        Stopwatch elapsed = Stopwatch.createStarted();
        long done = 0;
        long rows = 0;
        for (TableRepair table : plan.tables()) {
            TableName target = table.table().name();
            StepRunner runner = new StepRunner(session, table, settleTime, request.patience());
            written = true;
            int index = 0;
            for (Step step : table.steps().toList()) {
                boolean replaces = index++ < table.replacements().size();
                yieldToServer();
                session.run(target, guard);
                String timeLeft =
                        rows == 0 ? "" : ", about " + secondsLeft(elapsed, rows, plan.sourceRows()) + " s left";
                progress.accept("Step " + ++done + " of " + steps + ": " + (replaces ? "replacing " : "adding to ")
                        + target + ", " + table.describe(step) + timeLeft);
                (replaces ? runner.replace(step, backup -> entry(table, step, backup)) : runner.add(step))
                        .ifPresent(why -> left.computeIfAbsent(target, unused -> new LinkedHashSet<>())
                                .add("Some " + table.describe(step).replaceFirst("^all ", "") + " were left, since "
                                        + why + "."));
                rows += step.sourceRows();
            }
        }
    }

    boolean hasWritten() {
        return written;
    }

    /** Sentences on the steps of a target that could not be finished. */
    Set<String> left(TableName target) {
        return left.getOrDefault(target, Set.of());
    }

    private static long secondsLeft(Stopwatch elapsed, long rows, long allRows) {
        return (long) Math.ceil(elapsed.elapsed().toMillis() / 1000.0 * (allRows - rows) / rows);
    }

    private void yieldToServer() {
        for (boolean told = false; busy.getAsBoolean(); told = true) {
            if (!told) {
                progress.accept("The server is busy. Waiting.");
            }
            Deadline.pause(BUSY_PAUSE);
        }
    }

    private Journal.Entry entry(TableRepair table, Step step, TableName backup) {
        TableName target = table.table().name();
        return new Journal.Entry(
                repairId,
                request.view().sql(),
                target.database(),
                target.name(),
                backup.name(),
                step.selection().ranges().stream()
                        .flatMap(range -> Stream.of(range.from(), range.to()))
                        .toList(),
                Sql.print(step.selection().onTarget(table.plan())),
                "",
                Journal.State.STAGING);
    }
}
