package io.mvwatch.alerting.history;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A finding from the round that first saw it to the round that saw it gone.
 *
 * @param finding as it was last seen
 * @param notified the worst severity that receivers were told of
 */
public record TrackedFinding(
        int id,
        ViewId view,
        Finding finding,
        Instant since,
        @Nullable Instant resolvedAt,
        @Nullable Severity notified) {
    /** What stays the same while a fault lasts. */
    public record Identity(ViewId view, FindingCode code, String subject) {
        public static Identity of(ViewId view, Finding finding) {
            return new Identity(view, finding.code(), finding.subject());
        }
    }

    public Identity identity() {
        return Identity.of(view, finding);
    }
}
