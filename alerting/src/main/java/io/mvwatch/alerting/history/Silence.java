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
    public boolean covers(ViewId otherView, FindingCode otherCode, Instant now) {
        return view.equals(otherView) && (code == null || code == otherCode) && now.isBefore(expiresAt);
    }
}
