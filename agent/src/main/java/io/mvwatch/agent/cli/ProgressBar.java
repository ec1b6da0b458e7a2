package io.mvwatch.agent.cli;

import io.mvwatch.checks.finding.Figures;
import java.io.PrintWriter;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** Shows on standard error how far a long audit is: a bar on a terminal, and elsewhere a line now and then. */
final class ProgressBar implements DoubleConsumer, AutoCloseable {
    private static final int CELLS = 30;

    private final PrintWriter err;
    private final boolean terminal;
    private final long startedAt = System.nanoTime();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> drawing;
    private volatile double done;
    private boolean drawn;

    ProgressBar(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
        drawing = timer.scheduleAtFixedRate(
                this::draw, terminal ? 1_000 : 30_000, terminal ? 200 : 30_000, TimeUnit.MILLISECONDS);
    }

    @Override
    public void accept(double share) {
        done = share;
    }

    @Override
    public synchronized void close() {
        drawing.cancel(false);
        timer.shutdown();
        if (drawn && terminal) {
            err.print("\r\u001b[K");
            err.flush();
        }
    }

    private synchronized void draw() {
        if (timer.isShutdown()) {
            return;
        }
        int filled = (int) (done * CELLS);
        err.print((terminal ? "\r" : "") + "Auditing [" + "#".repeat(filled) + " ".repeat(CELLS - filled) + "] "
                + Figures.percent(done) + ", " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt) + " s"
                + (terminal ? "\u001b[K" : "\n"));
        err.flush();
        drawn = true;
    }
}
