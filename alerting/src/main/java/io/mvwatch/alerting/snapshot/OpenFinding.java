package io.mvwatch.alerting.snapshot;

import io.mvwatch.checks.finding.Finding;
import java.time.Instant;

/**
 * A finding that has not resolved.
 *
 * @param held whether the last round could not look for it, so that it stands as it was last seen
 */
public record OpenFinding(Finding finding, Instant since, boolean held) {}
