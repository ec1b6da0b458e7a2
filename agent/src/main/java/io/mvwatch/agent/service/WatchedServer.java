package io.mvwatch.agent.service;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Watch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server, whose rounds run only within its hours. Outside them no connection to it stays open. */
final class WatchedServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedServer.class);
    private static final Duration BETWEEN_LOOKS_AT_THE_CLOCK = Duration.ofMillis(250);

    private final ServerEntry server;
    private final AgentConfiguration configuration;
    private final Store store;
    private final Watch watch;
    private final Clock clock;
    private final ScheduledExecutorService timer = Threads.pool("hours", 1);
    private volatile @Nullable ServerLoop loop;
    private volatile @Nullable Instant pausedUntil;
    private volatile Optional<List<String>> viewsBeforePause = Optional.empty();
    private Instant pauseRecordedAt = Instant.MIN;
    private long rowsReadBefore;

    WatchedServer(ServerEntry server, AgentConfiguration configuration, Store store, Watch watch, Clock clock) {
        this.server = server;
        this.configuration = configuration;
        this.store = store;
        this.watch = watch;
        this.clock = clock;
    }

    void start() {
        followHours();
        if (!configuration.hoursOf(server.name()).windows().isEmpty()) {
            Threads.repeat(
                    timer, BETWEEN_LOOKS_AT_THE_CLOCK, "Keeping the hours of " + server.name(), this::followHours);
        }
    }

    /** Absent outside its hours. */
    Optional<ServerLoop> loop() {
        return Optional.ofNullable(loop);
    }

    Optional<List<String>> viewNames() {
        return loop().flatMap(ServerLoop::viewNames).or(() -> viewsBeforePause);
    }

    boolean isUpToDate() {
        return loop().map(ServerLoop::isUpToDate).orElse(pausedUntil != null);
    }

    synchronized long rowsRead() {
        return rowsReadBefore + loop().map(ServerLoop::rowsRead).orElse(0L);
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        stop();
    }

    private synchronized void followHours() {
        if (timer.isShutdown()) {
            return;
        }
        Instant now = clock.instant();
        Instant until = configuration.hoursOf(server.name()).pausedUntil(now).orElse(null);
        boolean changed = !Objects.equals(until, pausedUntil);
        pausedUntil = until;
        if (changed) {
            LOG.info(until == null ? "The hours of {} have begun" : "{} gets no query until {}", server.name(), until);
        }
        if (until != null) {
            stop();
            if (changed || now.isAfter(pauseRecordedAt.plus(configuration.interval()))) {
                pauseRecordedAt = now;
                watch.pause(server.name(), until);
            }
        } else if (loop == null) {
            watch.resume(server.name());
            ServerLoop started = new ServerLoop(server, configuration.audits().optionsFor(server), store, watch, clock);
            loop = started;
            started.start(configuration.interval());
        }
    }

    private void stop() {
        viewsBeforePause = viewNames();
        rowsReadBefore = rowsRead();
        loop().ifPresent(ServerLoop::close);
        loop = null;
    }
}
