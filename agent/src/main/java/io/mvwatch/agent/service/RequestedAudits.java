package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.web.request.AuditRequests;
import io.mvwatch.web.request.AuditRequests.Job;
import io.mvwatch.web.request.RequestException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Runs "Audit now", one request at a time. */
final class RequestedAudits implements AuditRequests, AutoCloseable {
    private static final int MOST_WAITING = 20;
    private static final int JOBS_KEPT = 100;
    private static final TimeRange ALL_HISTORY =
            new TimeRange(Instant.parse("1900-01-01T00:00:00Z"), Instant.parse("2300-01-01T00:00:00Z"));

    private final Map<String, ServerLoop> servers;
    private final Watch watch;
    private final ScheduledExecutorService lane = Threads.pool("requested-audit", 1);
    private final NavigableMap<Integer, Job> jobs = new ConcurrentSkipListMap<>();

    RequestedAudits(Map<String, ServerLoop> servers, Watch watch) {
        this.servers = servers;
        this.watch = watch;
    }

    @Override
    public synchronized Job start(ViewId view, @Nullable TimeRange range) {
        if (jobs.values().stream().filter(job -> job.state() == State.QUEUED).count() >= MOST_WAITING) {
            throw new RequestException(
                    429, MOST_WAITING + " audits are waiting already. Try again when they are done.");
        }
        Job job = new Job(jobs.isEmpty() ? 1 : jobs.lastKey() + 1, view, State.QUEUED, 0, "Waiting for its turn…");
        jobs.put(job.id(), job);
        jobs.headMap(job.id() - JOBS_KEPT).clear();
        Threads.later(
                lane,
                Duration.ZERO,
                "The audit of " + view.qualifiedName(),
                () -> run(job, requireNonNullElse(range, ALL_HISTORY)));
        return job;
    }

    @Override
    public Optional<Job> job(int id) {
        return Optional.ofNullable(jobs.get(id));
    }

    @Override
    public void close() {
        lane.shutdownNow();
    }

    private void run(Job job, TimeRange range) {
        DoubleConsumer progress = share -> update(job, State.RUNNING, share, "Comparing the target with its source…");
        progress.accept(0);
        try {
            if (requireNonNull(servers.get(job.view().server())).auditNow(job.view(), range, progress)) {
                update(job, State.DONE, 1, "The audit is done: " + outcome(job.view()) + ".");
            } else {
                update(
                        job,
                        State.FAILED,
                        0,
                        "The audit could not run, since " + job.view().server() + " cannot be read.");
            }
        } catch (RuntimeException e) {
            update(job, State.FAILED, 0, "The audit failed. The agent's log has the details.");
            throw e;
        }
    }

    private String outcome(ViewId id) {
        return watch.snapshot()
                .view(id)
                .map(view -> "the view is " + view.status().label().replace('-', ' '))
                .orElse("the view no longer exists");
    }

    private void update(Job job, State state, double progress, String message) {
        jobs.replace(job.id(), new Job(job.id(), job.view(), state, progress, message));
    }
}
