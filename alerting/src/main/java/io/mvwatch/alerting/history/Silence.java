package io.mvwatch.alerting.history;

import io.mvwatch.checks.finding.FindingCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Mutes notifications and alerts for a time. It changes no status.
 *
 * @param code absent for every finding of the view
 */
public record Silence(
        int id, ViewId view, @Nullable FindingCode code, String reason, Instant createdAt, Instant expiresAt) {
    public boolean covers(TrackedFinding tracked, Instant now) {
        return view.equals(tracked.view())
                && (code == null || code == tracked.finding().code() || code == tracked.alertCode())
                && now.isBefore(expiresAt);
    }

    public boolean coversAllOf(ViewId otherView, Instant now) {
        return view.equals(otherView) && code == null && now.isBefore(expiresAt);
    }
}
