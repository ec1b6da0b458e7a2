package io.mvwatch.web.request;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Audits that someone asked for. */
public interface AuditRequests {
    enum State implements Labelled {
        QUEUED,
        RUNNING,
        DONE,
        FAILED
    }

    /** The message says what is going on or, at the end, what was found. */
    record Job(int id, ViewId view, State state, double progress, String message, Instant updatedAt) {}

    /** Compares the range again, changed or not; without a range, all history. */
    Job start(ViewId view, @Nullable TimeRange range);

    Optional<Job> job(int id);
}
