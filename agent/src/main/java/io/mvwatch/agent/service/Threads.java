package io.mvwatch.agent.service;

import io.mvwatch.alerting.store.StoreException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Named daemon threads, none of which keeps the process from ending. */
final class Threads {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    private Threads() {}

    static ScheduledExecutorService pool(String name, int size) {
        return Executors.newScheduledThreadPool(size, task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** An executor would swallow the task's failure, and never repeat it. */
    static Runnable logged(String what, Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                if (Thread.currentThread().isInterrupted() || e instanceof RejectedExecutionException) {
                    LOG.debug("{} was stopped", what, e);
                } else if (e instanceof StoreException) {
                    LOG.error("{} failed: {}", what, e.getMessage());
                } else {
                    LOG.error("{} failed", what, e);
                }
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    static void repeat(ScheduledExecutorService pool, Duration pause, String what, Runnable task) {
        pool.scheduleWithFixedDelay(logged(what, task), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    static void later(ScheduledExecutorService pool, Duration delay, String what, Runnable task) {
        pool.schedule(logged(what, task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
}
