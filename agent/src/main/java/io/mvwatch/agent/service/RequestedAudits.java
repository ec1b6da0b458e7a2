package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.watch.Watch;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.web.request.AuditRequests;
import io.mvwatch.web.request.AuditRequests.Job;
import io.mvwatch.web.request.RequestException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs "Audit now", one request at a time. */
final class RequestedAudits implements AuditRequests, AutoCloseable {
    private static final int MOST_WAITING = 20;
    private static final int JOBS_KEPT = 100;

    private final Function<String, Optional<ServerLoop>> loops;
    private final Clock clock;
    private final Watch watch;
    private final ScheduledExecutorService lane = Threads.pool("requested-audit", 1);
    private final NavigableMap<Integer, Job> jobs = new ConcurrentSkipListMap<>();

    /** {@code loops} gives nothing for a server outside its hours. */
    RequestedAudits(Function<String, Optional<ServerLoop>> loops, Watch watch, Clock clock) {
        this.loops = loops;
        this.clock = clock;
        this.watch = watch;
    }

    @Override
    public synchronized Job start(ViewId view, @Nullable TimeRange range) {
        if (jobs.values().stream().filter(job -> job.state() == State.QUEUED).count() >= MOST_WAITING) {
            throw new RequestException(
                    429, MOST_WAITING + " audits are waiting already. Try again when they are done.");
        }
        Job job = new Job(
                jobs.isEmpty() ? 1 : jobs.lastKey() + 1,
                view,
                State.QUEUED,
                0,
                "Waiting for its turn…",
                clock.instant());
        jobs.put(job.id(), job);
        jobs.headMap(job.id() - JOBS_KEPT).clear();
        Threads.later(
                lane,
                Duration.ZERO,
                "The audit of " + view.qualifiedName(),
                () -> run(job, requireNonNullElse(range, Ranges.ALL)));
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
            ServerLoop loop = loops.apply(job.view().server()).orElse(null);
            if (loop != null && loop.auditNow(job.view(), range, progress)) {
                update(
                        job,
                        State.DONE,
                        1,
                        watch.snapshot()
                                .view(job.view())
                                .map(view -> outcome(view, range))
                                .orElse("The audit is done: the view no longer exists."));
            } else {
                update(
                        job,
                        State.FAILED,
                        0,
                        "The audit could not run, since " + job.view().server()
                                + (loop == null ? " is outside its hours." : " cannot be read."));
            }
        } catch (RuntimeException | Error e) {
            update(job, State.FAILED, 0, "The audit failed. The agent's log has the details.");
            throw e;
        }
    }

    /** The view's status says nothing of a range in which nothing was compared. */
    private static String outcome(WatchedView view, TimeRange range) {
        Verification verification = view.report().verification();
        List<SliceReport> withRows = Ranges.slicesOver(range, verification.slices()).stream()
                .filter(slice -> slice.state() != SliceReport.State.AGREES
                        || slice.sourceRows() + slice.expectedRows() + slice.actualRows() > 0)
                .toList();
        if (!range.equals(Ranges.ALL) && !verification.slices().isEmpty() && DifferingRanges.isCurrent(verification)) {
            if (withRows.isEmpty()) {
                return "Nothing in this range: there are no rows to compare in " + Ranges.describe(range) + ".";
            }
            if (withRows.stream().allMatch(slice -> slice.state() == SliceReport.State.CANNOT_CHECK)) {
                return "Nothing in this range can be compared: source or target may no longer hold its rows.";
            }
        }
        return "The audit is done: the view is " + view.status().label().replace('-', ' ') + ".";
    }

    private void update(Job job, State state, double progress, String message) {
        jobs.replace(job.id(), new Job(job.id(), job.view(), state, progress, message, clock.instant()));
    }
}
