package io.mvwatch.alerting.snapshot;

import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.checks.finding.Finding;
import java.time.Instant;

/**
 * A finding that has not resolved.
 *
 * @param held whether the last round did not see it and could not disprove it, so that it stands as it was last seen
 */
public record OpenFinding(TrackedFinding tracked, boolean held) {
    public Finding finding() {
        return tracked.finding();
    }

    public Instant since() {
        return tracked.since();
    }

    /** Whether its ranges can no longer be compared, so that it stays until it is accepted. */
    public boolean expired() {
        return tracked.differing().expired();
    }

    /** A flaw of the definition cannot be accepted while it lasts, but the rows that it spoiled can. */
    public boolean acceptable() {
        return !tracked.differing().isEmpty() && (held || finding().code().isDataDifference());
    }
}
