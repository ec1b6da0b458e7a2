package io.mvwatch.agent.service;

import com.google.common.collect.Comparators;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.store.Retention;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.Figures;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the agent does on a timer besides auditing, under one configuration. */
final class Chores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
    private static final Duration LONGEST_WARM_UP = Duration.ofMinutes(5);
    private static final Duration UNDELIVERED_KEPT = Duration.ofDays(7);

    private final ScheduledExecutorService timer = Threads.pool("chores", 1);
    private final Clock clock;
    private final Instant startedAt;
    private boolean warm;

    Chores(Clock clock) {
        this.clock = clock;
        this.startedAt = clock.instant();
    }

    /** A report made in the first seconds would only say that nothing is verified yet. */
    void makeReports(ScheduledReports reports, BooleanSupplier auditsAreUpToDate) {
        Threads.repeat(timer, Duration.ofSeconds(5), "A scheduled report", () -> {
            warm = warm || isPastWarmUp() || auditsAreUpToDate.getAsBoolean();
            if (warm) {
                reports.runDue(clock.instant());
            }
        });
    }

    void deleteOld(Duration retention, Store store, ReportArchive archive, Outbox outbox) {
        Threads.repeat(timer, Duration.ofHours(1), "Deleting old history", () -> {
            Instant cutoff = clock.instant().minus(retention);
            Retention.deleteBefore(store, cutoff);
            archive.deleteBefore(cutoff);
            // Messages that waited while the agent was down get their chance first.
            int dropped = isPastWarmUp() ? outbox.deleteBefore(clock.instant().minus(UNDELIVERED_KEPT)) : 0;
            if (dropped > 0) {
                LOG.warn("Gave up on {} that no receiver took within a week", Figures.count(dropped, "message"));
            }
        });
    }

    void checkPatterns(Duration interval, Runnable check) {
        Threads.repeat(timer, Comparators.min(interval, Duration.ofSeconds(10)), "Checking the configuration", check);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private boolean isPastWarmUp() {
        return clock.instant().isAfter(startedAt.plus(LONGEST_WARM_UP));
    }
}
